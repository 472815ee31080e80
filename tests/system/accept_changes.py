"""Has LibreOffice accept, and reject, every tracked change of some files. It runs under LibreOffice's own Python."""

import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException

folder = Path(sys.argv[1])
pipe = f"pipe,name=workbench{time.time_ns()};urp;"
profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
office = subprocess.Popen(["soffice", "--headless", "--norestore", profile, f"--accept={pipe}"])


def connect():
    here = uno.getComponentContext()
    resolver = here.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", here)
    while office.poll() is None:
        try:
            return resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
    sys.exit("LibreOffice didn't start.")


context = connect()
desktop, dispatcher = (
    context.ServiceManager.createInstanceWithContext(f"com.sun.star.frame.{name}", context)
    for name in ("Desktop", "DispatchHelper")
)
try:
    for file in sorted(folder.glob("*.docx")):
        for action in ("Accept", "Reject"):
            document = desktop.loadComponentFromURL(
                file.as_uri(), "_blank", 0, (PropertyValue(Name="Hidden", Value=True),)
            )
            dispatcher.executeDispatch(document.CurrentController.Frame, f".uno:{action}AllTrackedChanges", "", 0, ())
            word = PropertyValue(Name="FilterName", Value="MS Word 2007 XML")
            document.storeToURL(file.with_suffix(f".{action.lower()}").as_uri(), (word,))
            document.close(True)
finally:
    desktop.terminate()
    office.wait(30)
