// Makes the page's elements. Text is only ever set as textContent, so that it stays text.

export function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export function addPart(parent, name, properties = {}) {
  return add(parent, "div", { className: `msolve-${name}`, ...properties });
}
