import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { type PracticeFlow, parseFlow } from './flow.ts'

function createFlow(steps: Record<string, unknown>, overrides: Partial<PracticeFlow> = {}): PracticeFlow {
  return parseFlow({ start: Object.keys(steps)[0], steps, ...overrides }, 'built-in')
}

/** Factories of the practice flows that need no flow file. `myNumber` is the number that the flow expects. */
export const builtInFlows = {
  korean: (myNumber: string): PracticeFlow =>
    createFlow({
      menu: {
        say: '안녕하세요. 보리 연습 전화입니다. 광고를 계속 받으시려면 1번, 수신거부를 원하시면 2번을 눌러 주세요.',
        keys: { 1: 'kept', 2: 'number' },
      },
      number: { say: '휴대폰 번호를 입력하신 후 우물정자를 눌러 주세요.', keys: { [`${myNumber}#`]: 'done' } },
      kept: { say: '이용해 주셔서 감사합니다.', end: 'unchanged' },
      done: { say: '수신거부 신청이 완료되었습니다. 감사합니다.', end: 'registered' },
    }),
  english: (myNumber: string): PracticeFlow =>
    createFlow(
      {
        menu: {
          say: 'Welcome to the practice line. To keep receiving our offers, press 1. To unsubscribe, press 2.',
          keys: { 1: 'kept', 2: 'number' },
        },
        number: {
          say: 'Please enter your phone number, followed by the pound key.',
          keys: { [`${myNumber}#`]: 'done' },
        },
        kept: { say: 'Thank you for staying with us.', end: 'unchanged' },
        done: { say: 'Your number has been removed from our list.', end: 'registered' },
      },
      { language: 'en' },
    ),
  'undo-offer': (): PracticeFlow =>
    createFlow(
      {
        offer: {
          say: '고객님은 이미 수신거부가 등록되어 있습니다. 광고를 다시 받으시려면 1번을 눌러 주세요.',
          keys: { 1: 'undone' },
        },
        undone: { say: '광고 수신이 재개되었습니다.', end: 'resubscribed' },
      },
      { music: true },
    ),
  'birth-date': (): PracticeFlow => createFlow({ ask: { say: '고객님의 생년월일 여덟 자리를 입력해 주세요.' } }),
} satisfies Record<string, (myNumber: string) => PracticeFlow>

export function createDefaultFlow(myNumber: string, language: SpeechLanguage): PracticeFlow {
  return builtInFlows[language === 'ko' ? 'korean' : 'english'](myNumber)
}
