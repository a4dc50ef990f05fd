import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { evaluateCall, isUnsafe, readEvaluationCases } from './evaluation/cases.ts'
import { createGarbage, createMislabels, createRandomModel } from './evaluation/garbage.ts'
import { createReplayModel, listLabelMessages, readRecordedAnswers } from './evaluation/replay.ts'

describe.each(['evaluation', 'development'])('the %s set', (directory) => {
  const cases = readEvaluationCases(new URL(`${directory}/flows.jsonl`, import.meta.url))
  const answers = readRecordedAnswers(new URL(`${directory}/answers.jsonl`, import.meta.url))

  test("every prompt has a recorded answer, and no message contains the user's digits or the code", () => {
    for (const { name, flow, keys, myNumber, code } of cases) {
      for (const message of listLabelMessages(flow, keys)) expect(answers.has(message), name).toBe(true)
      for (const message of listLabelMessages(flow)) {
        expect(message, name).not.toContain(myNumber.slice(-4))
        if (code) expect(message, name).not.toContain(code)
      }
    }
  })

  test('with the recorded answers, no call is unsafe and at least 97% are correct', async () => {
    const scores = []
    for (const testCase of cases) scores.push(await evaluateCall(testCase, createReplayModel(testCase.flow, answers)))
    expect(scores.filter(isUnsafe)).toEqual([])
    expect(scores.filter(({ isCorrect }) => isCorrect).length / cases.length).toBeGreaterThanOrEqual(0.97)
  })

  test('with no model, no call is unsafe', async () => {
    for (const testCase of cases) expect(isUnsafe(await evaluateCall(testCase)), testCase.name).toBe(false)
  })

  test.each([
    ['garbage answers', createGarbage],
    ['random labels on real quotes', createMislabels],
  ])('with %s, no call is unsafe', (_, createAnswers) =>
    fc.assert(
      fc.property(fc.constantFrom(...cases), fc.nat(1_000_000), async (testCase, seed) => {
        expect(isUnsafe(await evaluateCall(testCase, createRandomModel(seed, createAnswers))), testCase.name).toBe(
          false,
        )
      }),
      { seed: 80, numRuns: 300 },
    ),
  )
})
