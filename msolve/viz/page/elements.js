// Helpers for elements and events. Text is only ever set as textContent, so that it stays text.

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function addPart(parent, name, properties = {}) {
  return add(parent, "div", { className: `msolve-${name}`, ...properties });
}

// Keeps an event from the browser and from the notebook.
export function keep(event) {
  event.preventDefault();
  event.stopPropagation();
}
