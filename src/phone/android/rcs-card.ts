/** Matches the keys of a card that hold visible text or a button's number, such as `text` and `messageFooter`. */
const TEXT_KEY_PATTERN = /(?:text|title|description|header|footer|phoneNumber)$/i

/** Returns the visible text of an RCS message. A business sends cards, which are stored as JSON. */
export function extractRcsText(body: string): string {
  if (!/^\s*\{/.test(body)) return body
  const texts: string[] = []
  try {
    JSON.parse(body, (key, value) => {
      if (typeof value === 'string' && TEXT_KEY_PATTERN.test(key)) texts.push(value)
    })
  } catch {
    return body
  }
  return texts.join('\n') || body
}
