import { defineMessages } from '../../../common/localization.ts'

export const messages = defineMessages({
  crashed: {
    en: 'The phone line stopped unexpectedly. Check that the call has ended, and try again.',
    ko: '전화 회선이 갑자기 멈췄어요. 통화가 끝났는지 확인하고 다시 시도해 주세요.',
  },
})
