import { highlightStyles } from './entry-views.ts'

const MAX_HIGHLIGHTS = 500

function* walkTextNodes(root: Node): Generator<Text> {
  for (const node of root.childNodes) {
    if (node instanceof Text) yield node
    const shadow = node instanceof Element ? node.shadowRoot : null
    // `::highlight` rules apply only within the tree scope that contains the text.
    if (shadow && highlightStyles.styleSheet && !shadow.adoptedStyleSheets.includes(highlightStyles.styleSheet)) {
      shadow.adoptedStyleSheets.push(highlightStyles.styleSheet)
    }
    yield* walkTextNodes(shadow ?? node)
  }
}

/** Highlights the matches of `pattern` under `root` without modifying the DOM. Returns the first match's range. */
export function highlightMatches(root: Element, pattern: RegExp): Range | undefined {
  const globalPattern = new RegExp(pattern, 'giu')
  const ranges: Range[] = []
  for (const node of walkTextNodes(root)) {
    for (const { index, 0: match } of node.data.matchAll(globalPattern)) {
      if (ranges.length >= MAX_HIGHLIGHTS) break
      const range = new Range()
      range.setStart(node, index)
      range.setEnd(node, index + match.length)
      ranges.push(range)
    }
  }
  CSS.highlights?.set('match', new Highlight(...ranges))
  return ranges[0]
}
