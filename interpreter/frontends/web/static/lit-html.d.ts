// The part of lit-html 3.3.3 that the page uses. lit-html.js is its published file, less the source map.

export interface TemplateResult {
  strings: TemplateStringsArray;
}
export function html(strings: TemplateStringsArray, ...values: unknown[]): TemplateResult;
export function render(value: unknown, container: HTMLElement): unknown;
export const nothing: unique symbol;
