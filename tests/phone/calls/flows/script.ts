import { type PracticeFlow, parseFlow } from '../../../../src/phone/practice/flow.ts'

export const USER_PHONE_NUMBER = '01000005827'
export const SENDER_CODE = '3916'

export interface CallCase {
  name: string
  flow: PracticeFlow
  outcome: string
  keys: string
  code?: string
  myNumber?: string
}

/**
 * Builds a test case from the expected path through `prompts`. A prompt ends in `=> KEYS` if those keys advance the
 * flow, in `=>` if it waits and no key is valid, and in `...` if the next prompt follows on a timeout; otherwise the
 * line hangs up after it. Any other single key ends as `resubscribed`, so a wrong key press is always detected.
 */
export function createCallCase(
  name: string,
  outcome: string,
  prompts: string[],
  extras: { music?: boolean; code?: string } = {},
): CallCase {
  const language = /[가-힣]/.test(prompts.join('')) ? 'ko' : 'en'
  const steps: Record<string, unknown> = { wrong: { say: '', end: 'resubscribed' } }
  let keys = ''
  for (const [index, prompt] of prompts.entries()) {
    const [, say = '', mark, answer = ''] = prompt.match(/^(.*?) ?(?:(=>|\.\.\.) ?(\S*))?$/)!
    const right = answer.replace('ME', USER_PHONE_NUMBER).replace('CODE', SENDER_CODE)
    const traps = right.length > 1 ? {} : Object.fromEntries([...'0123456789*#'].map((key) => [key, 'wrong']))
    const next = `step${index + 1}`
    keys += right
    if (mark === '...') steps[`step${index}`] = { say, timeout: next }
    else if (mark) steps[`step${index}`] = { say, keys: right ? { ...traps, [right]: next } : traps }
    else steps[`step${index}`] = { say, end: outcome === 'unsubscribed' ? 'registered' : 'unchanged' }
  }
  const flow = parseFlow({ start: 'step0', steps, language, music: extras.music }, name)
  return { name, flow, outcome, keys, code: extras.code ?? (prompts.join().includes('CODE') ? SENDER_CODE : undefined) }
}
