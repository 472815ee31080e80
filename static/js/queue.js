// A batch's queue by keyboard. The keys work only while the focus is in it, so that speech input can't set them off.
const queue = document.querySelector(".queue");
queue.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog")) return;
  const control = [...queue.querySelectorAll("[aria-keyshortcuts]")].find((one) => one.ariaKeyShortcuts === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});
