import type { Env, default as MarkdownIt } from 'markdown-it'

type Markdown = InstanceType<typeof MarkdownIt>

/** Appended text can still join the last block to the one before it, as the next item of a list does. */
const OPEN_BLOCK_COUNT = 2

/** Renders Markdown as the HTML of its top-level blocks. Text that extends the previous text reparses only its end. */
export class MarkdownBlockRenderer {
  /** The text of `#closedBlocks`. */
  #closedText = ''
  #closedBlocks: string[] = []
  #text = ''
  readonly #markdown: Markdown

  constructor(markdown: Markdown) {
    this.#markdown = markdown
  }

  renderBlocks(text: string): string[] {
    if (!text.startsWith(this.#text)) this.#reopenBlocks()
    this.#text = text
    const source = text.slice(this.#closedText.length)
    const environment: Env = {}
    const tokens = this.#markdown.parse(source, environment)
    // A link reference definition applies to every block.
    if (environment.references && this.#closedText) {
      this.#reopenBlocks()
      return this.renderBlocks(text)
    }
    const blocks: { html: string; line?: number }[] = []
    let start = 0
    for (const [index, token] of tokens.entries()) {
      if (token.level > 0 || token.nesting === 1) continue
      const html = this.#markdown.renderer.render(tokens.slice(start, index + 1), this.#markdown.options, environment)
      blocks.push({ html, line: tokens[start]?.map?.[0] })
      start = index + 1
    }
    const allHtml = [...this.#closedBlocks, ...blocks.map(({ html }) => html)]
    const firstOpenLine = blocks.at(-OPEN_BLOCK_COUNT)?.line
    if (firstOpenLine && !environment.references) {
      this.#closedText += source.split(/(?<=\n|\r(?!\n))/, firstOpenLine).join('')
      this.#closedBlocks = allHtml.slice(0, -OPEN_BLOCK_COUNT)
    }
    return allHtml
  }

  #reopenBlocks(): void {
    this.#closedText = ''
    this.#closedBlocks = []
  }
}
