import { parseSearchTerms } from '../../common/search-terms.ts'

const FILTERED_ATTRIBUTE = 'data-filtered'

/** Returns the text that `node` shows, including that of shadow roots and placeholders. */
function getDeepText(node: Node): string {
  if (node instanceof Text) return node.data
  const root = (node instanceof Element && node.shadowRoot) || node
  return [node instanceof HTMLInputElement ? node.placeholder : '', ...[...root.childNodes].map(getDeepText)].join(' ')
}

/** Marks the rows of `sections` that lack a word of `query`, and the sections with no row left. Returns the others. */
export function filterSections(sections: Element[], query: string): Element[] {
  const terms = parseSearchTerms(query).map((term) => term.toLowerCase())
  return sections.filter((section) => {
    const title = section.querySelector('h2')?.textContent ?? ''
    const rows = [...(section.querySelector('.card')?.children ?? [])]
    const matches = rows.filter((row) => {
      const text = terms.length > 0 ? `${title} ${getDeepText(row)}`.toLowerCase() : ''
      return !row.toggleAttribute(FILTERED_ATTRIBUTE, !terms.every((term) => text.includes(term)))
    })
    return !section.toggleAttribute(FILTERED_ATTRIBUTE, matches.length === 0)
  })
}
