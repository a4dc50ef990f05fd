import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { LABELLER_SYSTEM_PROMPT } from '../../../src/phone/agent/labeller.ts'
import { runBori } from '../../kit/bori.ts'
import { createSandbox } from '../../kit/sandbox.ts'
import type { ScriptedResponse } from '../../kit/scripted-model.ts'
import { createCallCase, USER_PHONE_NUMBER } from './flows/script.ts'

const { flow } = createCallCase('', 'unsubscribed', [
  '010-0000-5827 고객님, 판촉 연락이 싫으시면 3번, 혜택을 계속 받으시려면 1번, 상담원은 0번. => 3',
  '수신거부가 완료되었습니다.',
])

async function runPracticeCall(response: ScriptedResponse) {
  const sandbox = await createSandbox(() => response)
  onTestFinished(() => sandbox.close())
  const flowPath = join(sandbox.root, 'flow.json')
  writeFileSync(flowPath, JSON.stringify(flow))
  const options = [
    '--my-number',
    USER_PHONE_NUMBER,
    '--line',
    'practice',
    '--flow',
    flowPath,
    '--text',
    '--yes',
    '--json',
  ]
  const { stdout } = await runBori(sandbox, ['unsubscribe', '080-000-0001', ...options])
  return { result: JSON.parse(stdout), turns: sandbox.model.turns }
}

const createLabels = (key: string, quote: string) => ({
  text: JSON.stringify({ options: [{ key, intent: 'stop', object: 'ads', quote }] }),
})

test("the real claude labels a prompt outside the allow-list, with no tools and without the user's number", async () => {
  const { result, turns } = await runPracticeCall(createLabels('3', '판촉 연락이 싫으시면 3번'))
  expect(result).toMatchObject({ outcome: 'unsubscribed', keys: '3' })
  expect(turns).toHaveLength(1)
  expect(turns[0].text).toContain('{"transcript":"[number] 고객님, 판촉')
  expect(turns[0].body.system.at(-1).text).toContain(LABELLER_SYSTEM_PROMPT)
  expect(turns[0].body.tools ?? []).toEqual([])
  expect(JSON.stringify(turns[0].body.messages)).not.toContain('0000-5827')
})

test.each([
  ['labels the subscribe key as the opt-out', createLabels('1', '혜택을 계속 받으시려면 1번')],
  ['receives an API error', { status: 400 }],
])('when the real claude %s, nothing is pressed', async (_, response) => {
  const { result, turns } = await runPracticeCall(response)
  expect(turns).not.toEqual([])
  expect(result).toMatchObject({ outcome: 'needs-you', keys: '' })
})
