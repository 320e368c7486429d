// Says why the page has not opened. It comes first in the file, so that it runs even if the rest
// is missing.
"use strict";

addEventListener("load", () => {
  const complain = (text) => {
    document.body.className = "closed";
    document.getElementById("notice").textContent = text;
  };
  if (!window.opened) {
    complain("This report is cut off: the end of its file is missing. "
      + "Copy it again, or write it again with mpisim's --html.");
  }
  window.opened?.catch((error) => complain("This report cannot be opened: its file is damaged, "
    + `or the browser is too old. (${error.message})`));
});
