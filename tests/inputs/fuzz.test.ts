import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { createPresetDraft } from '../../src/host/features/connectors/draft.ts'
import { createMutationArbitrary } from './hostile.ts'
import { type FuzzTarget, fuzzTargets } from './parsers.ts'

async function assertParsesOrRejects({ parse }: FuzzTarget, text: string) {
  try {
    await parse(text)
  } catch (error) {
    expect(error).toBeInstanceOf(UserError)
  }
}

test.each(Object.entries(fuzzTargets))(
  'mutated input is parsed or rejected with a UserError: %s',
  async (_, parser) => {
    await parser.parse(parser.samples[0]!)
    const property = fc.property(createMutationArbitrary(parser.samples), (text) => assertParsesOrRejects(parser, text))
    await fc.assert(property, { seed: 7, numRuns: 150 })
    // A pattern with exponential backtracking would hang on these inputs.
    for (const run of [' ', '1', '[', '가', '1 ']) {
      await assertParsesOrRejects(parser, `a${run.repeat(Math.min(parser.maxLength, 1000) / run.length)}!`)
    }
  },
)

test('a token with a stray percent sign is kept as it was pasted', () => {
  expect(createPresetDraft('zapier', 'https://example.com/?token=a%3D%').secrets[0]?.value).toBe('Bearer a=%')
})

test.each(['rating: *good*', `a: &a [x]\nb: &b [${'*a,'.repeat(20)}]\nc: [${'*b,'.repeat(20)}]`])(
  'aliases in a note are kept and never resolved: %#',
  (properties) => {
    expect(fuzzTargets['a note']!.parse(`---\n${properties}\n---\n`)).toContain(
      `---\n${properties}\ntags:\n  - a\n---\n\nMore\n`,
    )
  },
)
