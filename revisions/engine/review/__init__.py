"""What a person sees and decides: the manager, the ledger, causes and overruling."""
