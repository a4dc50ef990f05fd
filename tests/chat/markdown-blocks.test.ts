import * as fc from 'fast-check'
import MarkdownIt from 'markdown-it'
import { expect, test, vi } from 'vitest'
import { MarkdownBlockRenderer } from '../../src/ui/common/markdown-blocks.ts'

const markdown = new MarkdownIt({ breaks: true })
const FRAGMENTS = [
  ...['\n', '\n', '\n\n', '\n\n', '\r\n', '\r', '  ', '    ', '한글', 'text', '**', '[a]', '[a]: https://example.com'],
  ...['# ', '- ', '1. ', '2', '> ', '```', '---', '===', '| a | b |', '|---|---|', '"'],
]

test('streamed text renders at every step as the whole text does', async () => {
  const fragments = fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 20, maxLength: 60 })
  await fc.assert(
    fc.property(fragments, fc.integer({ min: 1, max: 9 }), (parts, chunkLength) => {
      const text = parts.join('')
      const renderer = new MarkdownBlockRenderer(markdown)
      for (let length = chunkLength; length < text.length + chunkLength; length += chunkLength)
        expect(renderer.renderBlocks(text.slice(0, length)).join('')).toBe(markdown.render(text.slice(0, length)))
    }),
    { seed: 18, numRuns: 150 },
  )
})

test('only the last blocks are parsed again, and replaced text is rendered anew', () => {
  const renderer = new MarkdownBlockRenderer(markdown)
  expect(renderer.renderBlocks('one\n\n'.repeat(100))).toHaveLength(100)
  using parse = vi.spyOn(markdown, 'parse')
  renderer.renderBlocks(`${'one\n\n'.repeat(100)}more`)
  expect(parse.mock.calls[0]![0]).toBe('one\n\none\n\nmore')
  expect(renderer.renderBlocks('two')).toEqual(['<p>two</p>\n'])
})
