import { describe, expect, test, vi } from 'vitest'
import { CallSession, type CallSessionOptions, type TranscriptSink } from '../../../src/phone/agent/call-session.ts'
import { CALL_LIMITS } from '../../../src/phone/agent/next-action.ts'
import { SimulatedClock } from '../../../src/phone/practice/simulated-clock.ts'
import { startTextCall, type TextCallOptions } from '../../../src/phone/practice/text-call.ts'
import { createCallCase, USER_PHONE_NUMBER } from './flows/script.ts'

const CONFIRMATION = '수신거부가 완료되었습니다.'
const MENU = '수신거부는 1번을 눌러 주세요.'

function startScriptedCall(prompts: string[], options: Partial<TextCallOptions> = {}) {
  return startTextCall({
    flow: createCallCase('', 'unsubscribed', prompts).flow,
    myNumber: USER_PHONE_NUMBER,
    ...options,
  })
}

describe('the transcript', () => {
  test('is emitted incrementally, with the reason for each key', async () => {
    const emittedEntries = []
    const { transcript } = await startScriptedCall(
      [`${MENU} => 1`, '전화번호와 별표를 누르세요. => ME*', CONFIRMATION],
      {
        onEntry: (entry) => emittedEntries.push(entry),
      },
    ).result
    expect(emittedEntries).toEqual(transcript)
    expect(transcript).toMatchObject([
      { kind: 'heard', text: MENU },
      { kind: 'keys', keys: '1', reason: 'opt-out', why: 'Opt out' },
      { kind: 'heard' },
      { kind: 'keys', keys: `${USER_PHONE_NUMBER}*`, reason: 'my-number' },
      { kind: 'heard', text: CONFIRMATION },
    ])
  })

  test('a listener that throws does not leave the call open', async () => {
    const onEntry = () => {
      throw new Error('listener failed')
    }
    expect(await startScriptedCall([`${MENU} => 1`, CONFIRMATION], { onEntry }).result).toMatchObject({
      outcome: 'unsubscribed',
    })
  })
})

test.each(['010-0000-5827', '+82 10 0000 5827', '０１０００００５８２７'])(
  'enters %s as plain digits',
  async (myNumber) => {
    const { keys } = await startScriptedCall(['수신거부할 전화번호와 우물정자를 누르세요. => ME#', CONFIRMATION], {
      myNumber,
    }).result
    expect(keys).toBe(`${USER_PHONE_NUMBER}#`)
  },
)

describe('when the prompt specifies no terminator key', () => {
  const NUMBER_PROMPT = '수신거부할 전화번호를 입력해 주세요.'

  test('presses # if the line stays silent after the digits', async () => {
    expect(await startScriptedCall([`${NUMBER_PROMPT} => ME#`, CONFIRMATION]).result).toMatchObject({
      outcome: 'unsubscribed',
      keys: `${USER_PHONE_NUMBER}#`,
    })
  })

  test('adds # if the line asks again', async () => {
    const { keys } = await startScriptedCall([`${NUMBER_PROMPT} => ME`, `${NUMBER_PROMPT} => ME#`, CONFIRMATION]).result
    expect(keys).toBe(`${USER_PHONE_NUMBER}${USER_PHONE_NUMBER}#`)
  })

  test.each(['수신거부할 휴대폰 번호 열한 자리를 입력해 주세요.', 'To opt out, enter your 11-digit phone number.'])(
    'sends no terminator if the prompt specifies the digit count: %s',
    async (prompt) => {
      const result = await startScriptedCall([`${prompt} => ME`, '...', CONFIRMATION]).result
      expect(result).toMatchObject({ outcome: 'unsubscribed', keys: USER_PHONE_NUMBER })
    },
  )
})

test('does not enter the number for a human operator', async () => {
  const result = await startScriptedCall(['여보세요. 수신거부하실 번호를 눌러 주세요. ...', '=>']).result
  expect(result).toMatchObject({ outcome: 'needs-you', cause: 'person', keys: '' })
})

test('presses no key if the start of the menu was not transcribed', async () => {
  const result = await startScriptedCall(['1번 교환 및 반품 2번 마케팅 수신거부 3번 상담사 연결 0번 =>']).result
  expect(result).toMatchObject({ outcome: 'needs-you', keys: '' })
})

test('enters the number after the menu key when one sentence asked for both', async () => {
  const quote = '수신거부는 1번을 누르신 후 전화번호와 우물정자를 눌러 주세요.'
  const labels = {
    options: [{ key: '1', intent: 'stop', object: 'ads', quote: '수신거부는 1번' }],
    request: { input: 'phone', purpose: 'opt-out', end: '#', quote },
  }
  const askClaude = async () => JSON.stringify(labels)
  const result = await startScriptedCall([`${quote} => 1`, '=> ME#', CONFIRMATION], { askClaude }).result
  expect(result).toMatchObject({ outcome: 'unsubscribed', keys: `1${USER_PHONE_NUMBER}#` })
})

describe('on a line without caller ID', () => {
  const withoutCallerId = { presentsCallerId: false }

  test.each([[[CONFIRMATION]], [[`${MENU} => 1`, CONFIRMATION]], [['이미 수신거부된 번호입니다.']]])(
    'a confirmation alone is not a success: %s',
    async (prompts) => {
      expect(await startScriptedCall(prompts, withoutCallerId).result).toMatchObject({
        outcome: 'needs-you',
        cause: 'caller-id',
      })
    },
  )

  test('selects the option for entering the number', async () => {
    const menu = '지금 거신 번호의 수신거부는 1번, 다른 번호는 2번입니다. => 2'
    const result = await startScriptedCall([menu, '전화번호와 별표를 누르세요. => ME*', CONFIRMATION], withoutCallerId)
      .result
    expect(result).toMatchObject({ outcome: 'unsubscribed', keys: `2${USER_PHONE_NUMBER}*` })
  })

  test('accepts the number read back, but not a partial match', async () => {
    const getOutcome = async (number: string) =>
      (await startScriptedCall([`고객님의 번호는 ${number}입니다. ${MENU} => 1`, CONFIRMATION], withoutCallerId).result)
        .outcome
    expect(await getOutcome('010-0000-5827')).toBe('unsubscribed')
    expect(await getOutcome('010-000-5827')).toBe('needs-you')
  })
})

describe('Claude', () => {
  const UNUSUAL_MENU = '판촉 연락이 싫으시면 3번, 혜택을 계속 받으시려면 1번.'
  const unusualPrompts = [`${UNUSUAL_MENU} => 3`, CONFIRMATION]
  const MENU_LABELS = JSON.stringify({
    options: [{ key: '3', intent: 'stop', object: 'ads', quote: '판촉 연락이 싫으시면 3번' }],
  })

  test('labels only the prompt that is outside the allow-list', async () => {
    const askClaude = vi.fn(async (_: string) => `\`\`\`json\n${MENU_LABELS}\n\`\`\``)
    expect(await startScriptedCall(unusualPrompts, { askClaude }).result).toMatchObject({
      outcome: 'unsubscribed',
      keys: '3',
    })
    expect(askClaude.mock.calls).toEqual([[JSON.stringify({ transcript: UNUSUAL_MENU })]])
  })

  test('labels the last prompt after the line has hung up', async () => {
    const quote = '발송 명단에서 빼 드렸어요.'
    const askClaude = async () => JSON.stringify({ result: { status: 'done', scope: 'ads', quote } })
    expect(await startScriptedCall([`${MENU} => 1`, quote], { askClaude }).result).toMatchObject({
      outcome: 'unsubscribed',
    })
  })

  test('is asked once about a repeating prompt, and an invalid answer presses nothing', async () => {
    const askClaude = vi.fn(async () => 'press 3')
    expect(await startScriptedCall(unusualPrompts, { askClaude }).result).toMatchObject({
      outcome: 'needs-you',
      cause: 'not-understood',
      keys: '',
    })
    expect(askClaude).toHaveBeenCalledOnce()
  })

  test('a failed request ends the call with the cause no-model', async () => {
    const askClaude = vi.fn(() => Promise.reject(new Error('signed out')))
    const result = await startScriptedCall(unusualPrompts, { askClaude }).result
    expect(askClaude).toHaveBeenCalledOnce()
    expect(result).toMatchObject({ outcome: 'needs-you', cause: 'no-model', keys: '', isLineFault: false })
  })

  test.each([
    '공일공, 공공공공, 오팔이칠',
    'zero one zero, oh oh oh oh, five eight two seven',
    '010.0000.5827',
    '오천팔백이십칠',
  ])('is not shown the number, whether entered or read out as %s', async (number) => {
    const askClaude = vi.fn(async (_: string) => '{}')
    await startScriptedCall(['수신거부할 번호와 별표를 누르세요. => ME*', `${number}. ${UNUSUAL_MENU} =>`], {
      askClaude,
    }).result
    expect(JSON.parse(askClaude.mock.calls[0][0])).toMatchObject({
      pressed: '[number]*',
      transcript: `[number]. ${UNUSUAL_MENU}`,
    })
  })

  test.each([
    ['네, 하늘안경이에요. 어디세요?', 'person'],
    ['삐 소리 후 메시지를 남겨 주세요.', 'manual-step'],
  ])('distinguishes a person from voicemail: %s', async (quote, cause) => {
    const askClaude = async () => JSON.stringify({ result: { status: 'person', quote } })
    expect(await startScriptedCall([`${quote} =>`], { askClaude }).result).toMatchObject({
      outcome: 'needs-you',
      cause,
    })
  })
})

describe('the user', () => {
  test('takes over the keypad, after which the agent presses no keys', async () => {
    const script = ['어려운 메뉴는 4번. => 4', `${MENU} => 1`, CONFIRMATION]
    const replies = ['4', undefined, '1']
    const handle = startScriptedCall(script, {
      onEntry: ({ kind }) => {
        const key = kind === 'heard' && replies.shift()
        if (key) queueMicrotask(() => handle.press(key))
      },
    })
    const { outcome, keys, transcript } = await handle.result
    expect({ outcome, keys }).toEqual({ outcome: 'unsubscribed', keys: '41' })
    // The menu repeated because the agent did not press 1 in manual mode.
    expect(transcript.map((entry) => entry.reason ?? 'heard').join()).toBe('heard,user,heard,heard,user,heard')
  })

  test("who enters someone else's number gets no opt-out of their own", async () => {
    const handle = startScriptedCall(['전화번호를 누르세요. => 01000001111', CONFIRMATION], {
      onEntry: ({ text }) =>
        text?.includes('전화번호') && queueMicrotask(() => [...'01000001111'].map((key) => handle.press(key))),
    })
    expect(await handle.result).toMatchObject({ outcome: 'needs-you', cause: 'other-number', keys: '01000001111' })
  })

  test('hangs up in mid-call', async () => {
    const controller = new AbortController()
    const result = await startScriptedCall([`${MENU} => 1`, CONFIRMATION], {
      signal: controller.signal,
      onEntry: () => controller.abort(),
    }).result
    expect(result).toMatchObject({ outcome: 'failed', cause: 'stopped', keys: '' })
  })
})

describe('on a scripted connection', () => {
  function runScriptedSession(
    run: (line: { say(text: string, from: number, to: number): void; sink: TranscriptSink }) => void,
    overrides = {},
    options: Partial<CallSessionOptions> = {},
  ) {
    const clock = new SimulatedClock()
    const log = []
    const { result } = new CallSession(
      async (sink) => {
        log.push('dial')
        const say = (text: string, from: number, to: number) =>
          clock.schedule(from, () => {
            const completeUtterance = sink.beginUtterance()
            clock.schedule(to - from, () => completeUtterance(text, clock.now()))
          })
        run({ say, sink })
        return {
          press: async (key) => void log.push(key),
          hangUp: async () => void log.push('hang up'),
          ended: new Promise(() => {}),
          ...overrides,
        }
      },
      true,
      clock,
      { myNumber: USER_PHONE_NUMBER, ...options },
    )
    return result.then((value) => ({ ...value, log }))
  }

  test('waits for the complete menu across pauses', async () => {
    const { log } = await runScriptedSession(({ say }) => {
      say('1번은 수신거부', 0, 2000)
      say('해제입니다.', 2900, 4000)
      say('수신거부 신청은 2번입니다.', 4800, 8000)
    })
    expect(log).toEqual(['dial', '2', 'hang up'])
  })

  test('answers a menu that loops with no pause', async () => {
    const { log } = await runScriptedSession(({ say }) => {
      for (const at of [0, 2000, 4000]) say(MENU, at, at + 2100)
      say(CONFIRMATION, 6200, 8000)
    })
    expect(log).toEqual(['dial', '1', 'hang up'])
  })

  test('pairs each key with its description when the recognizer omits periods', async () => {
    const fragments = ['To keep receiving our offers.', 'Press 1', 'to stop receiving our offers.', 'Press 2']
    const { keys } = await runScriptedSession(({ say }) =>
      fragments.map((text, index) => say(text, index * 2000, index * 2000 + 1300)),
    )
    expect(keys).toBe('2')
  })

  test('waits 11 s for a confirmation, then hangs up by itself', async () => {
    const result = await runScriptedSession(({ say }) => {
      say(MENU, 0, 2000)
      say(CONFIRMATION, 14_000, 16_000)
    })
    expect(result).toMatchObject({ outcome: 'unsubscribed', log: ['dial', '1', 'hang up'] })
  })

  test('hangs up at the duration limit if an utterance never ends', async () => {
    const result = await runScriptedSession(({ sink }) => void sink.beginUtterance())
    expect(result).toMatchObject({ outcome: 'failed', cause: 'limit', durationMs: CALL_LIMITS.maxDurationMs })
    expect(result.log).toEqual(['dial', 'hang up'])
  })

  test('stops after three attempts if the menu ignores the key', async () => {
    const result = await runScriptedSession(({ say }) => {
      for (let at = 0; at < 100_000; at += 10_000) say(MENU, at, at + 2000)
    })
    expect(result).toMatchObject({ outcome: 'unconfirmed', cause: 'limit', keys: '111' })
  })

  test('ends with the cause no-model if the model never responds', async () => {
    const askClaude = () => new Promise<string>(() => {})
    const result = await runScriptedSession(({ say }) => say('판촉 연락이 싫으시면 3번.', 0, 2000), {}, { askClaude })
    expect(result).toMatchObject({ outcome: 'needs-you', cause: 'no-model', log: ['dial', 'hang up'] })
  })

  test('discards the labels of a prompt that continued while the model was responding', async () => {
    const firstResponse = Promise.withResolvers<string>()
    const quote = '판촉 연락이 싫으시면 3번'
    const askClaude = vi.fn(async () => '{}').mockReturnValueOnce(firstResponse.promise)
    const onEntry = ({ text }) => {
      if (text !== quote)
        queueMicrotask(() =>
          firstResponse.resolve(JSON.stringify({ options: [{ key: '3', intent: 'stop', object: 'ads', quote }] })),
        )
    }
    const { keys } = await runScriptedSession(
      ({ say }) => {
        say(quote, 0, 2000)
        say('회원 자격도 없어집니다.', 2500, 4000)
      },
      {},
      { askClaude, onEntry },
    )
    expect(keys).toBe('')
    expect(askClaude).toHaveBeenCalledTimes(2)
  })

  test('a key that cannot be sent is a line fault', async () => {
    const press = () => Promise.reject(new Error('The keypad was not found.'))
    const result = await runScriptedSession(({ say }) => say(MENU, 0, 2000), { press })
    expect(result).toMatchObject({ outcome: 'failed', isLineFault: true, detail: 'The keypad was not found.' })
    expect(result.log).toContain('hang up')
  })

  test('a line that cannot dial is a line fault', async () => {
    const result = await runScriptedSession(() => {
      throw new Error('The account was refused.')
    })
    expect(result).toMatchObject({ outcome: 'failed', isLineFault: true, detail: 'The account was refused.' })
  })

  test.each(['busy', 'no-answer'])('%s is not a line fault', async (reason) => {
    const result = await runScriptedSession(() => {}, { ended: Promise.resolve({ reason }) })
    expect(result).toMatchObject({ outcome: 'failed', cause: reason, isLineFault: false, log: ['dial', 'hang up'] })
  })

  test('the result resolves even if hangUp never settles', async () => {
    const result = await runScriptedSession(({ say }) => say(CONFIRMATION, 0, 2000), {
      hangUp: () => new Promise(() => {}),
    })
    expect(result.outcome).toBe('unsubscribed')
  })

  test('does not dial if the signal is already aborted', async () => {
    expect(await runScriptedSession(() => {}, {}, { signal: AbortSignal.abort() })).toMatchObject({
      cause: 'stopped',
      log: [],
    })
  })
})
