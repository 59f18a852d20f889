/** Controls other than tabs and line ends, and invisible marks other than the joiners that emoji and scripts need. */
const HIDDEN = /(?![\t\n\r\u200c\u200d])[\p{Cc}\p{Cf}]/gu

/** Names each character that would hide or reorder text, so that an approver reads what the tool would get. */
export function withHiddenShown(text: string): string {
  return text.replace(HIDDEN, (found) => `⟨U+${found.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`)
}
