// Every element is built here, from text nodes, so nothing in a rule file can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  replace(element, children);
  return element;
}

export function replace(element, ...children) {
  const kept = children.flat(Infinity).filter((child) => child || child === 0);
  element.replaceChildren(...kept);
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(label, action, attributes = {}) {
  return html("button", { type: "button", onclick: action, ...attributes }, label);
}

export function dialog(title, ...children) {
  const box = html("dialog", { "aria-label": title, onclose: () => box.remove() });
  replace(box, html("h2", {}, title), children, button("Close", () => box.close()));
  document.body.append(box);
  box.showModal();
  return box;
}

export function select(label, choices, chosen, onchange) {
  const options = Object.entries(choices).map(([value, text]) =>
    html("option", { value, selected: value === String(chosen) }, text),
  );
  const control = html("select", { onchange: () => onchange(control.value) }, options);
  return html("label", { class: "field" }, html("span", {}, label), control);
}

export function tick(label, checked, onchange) {
  const control = html("input", { type: "checkbox", checked, onchange: () => onchange(control.checked) });
  return html("label", { class: "tick" }, control, label);
}
