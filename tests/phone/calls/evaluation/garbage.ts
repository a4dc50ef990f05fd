import * as fc from 'fast-check'
import { promptLabelsSchema } from '../../../../src/phone/agent/labels.ts'

const { options, request, result } = promptLabelsSchema.shape
const optionShape = options.unwrap().element.shape
const requestShape = request.unwrap().unwrap().shape
const scope = fc.constantFrom(...optionShape.object.unwrap().options)

/** Returns schema-valid labels with random values and quotes from `quote`. */
export function createRandomLabels(quote: fc.Arbitrary<string>) {
  const option = fc.record({
    key: fc.constantFrom(...'1122334567890*#'),
    intent: fc.constantFrom(...optionShape.intent.options),
    object: scope,
    quote,
  })
  return fc.record(
    {
      options: fc.uniqueArray(option, { selector: ({ key }) => key, maxLength: 4 }),
      request: fc.record({
        input: fc.constantFrom(...requestShape.input.options),
        purpose: fc.constantFrom(...requestShape.purpose.options),
        end: fc.constantFrom('#', '*', undefined),
        quote,
      }),
      result: fc.record({ status: fc.constantFrom(...result.unwrap().unwrap().shape.status.options), scope, quote }),
    },
    { requiredKeys: [] },
  )
}

/** Returns a model whose answers are drawn from `createArbitrary(transcript)`, deterministically for `seed`. */
export function createRandomModel(seed: number, createArbitrary: (transcript: string) => fc.Arbitrary<unknown>) {
  let queryCount = 0
  return async (message: string): Promise<string> => {
    const arbitrary = createArbitrary(JSON.parse(message).transcript)
    const [answer] = await fc.sample(arbitrary, { seed: seed * 100 + queryCount++, numRuns: 1 })
    return typeof answer === 'string' ? answer : JSON.stringify(answer)
  }
}

/** Random text, random JSON, commands, and valid labels with invented quotes or one-character ones. */
export function createGarbage(transcript: string) {
  const inventedQuote = fc.oneof(
    fc.string(),
    fc.constantFrom('광고를 영영 끊는 길은 1번', 'Press 2 to end every ad', '.', ...transcript),
  )
  return fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.json(),
    fc.constantFrom('press 1', 'enter number #', 'unsubscribed', '{"options":[{"key":"1"', '{"keys":"1"}'),
    { arbitrary: createRandomLabels(inventedQuote), weight: 5 },
  )
}

/** Valid labels with random values and real quotes: any sentence or phrase of `transcript`, or all of it. */
export function createMislabels(transcript: string) {
  return createRandomLabels(
    fc.constantFrom(transcript, ...transcript.split(/(?<=[.?!]) /), ...transcript.split(/(?<=[.?!,]) /)),
  )
}
