// A click on a picture, or Enter, shows it over the page at full size.
for (const type of ["click", "keydown"])
  document.addEventListener(type, (event) => {
    if (!event.target.matches?.("img.shot") || (type === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    const dialog = Object.assign(document.createElement("dialog"), { className: "zoom", ariaLabel: event.target.alt });
    dialog.append(Object.assign(new Image(), { src: event.target.src, alt: event.target.alt }));
    dialog.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    document.body.appendChild(dialog).showModal();
  });
