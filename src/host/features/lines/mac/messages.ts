import { defineMessages } from '../../../../common/localization.ts'

export const messages = defineMessages({
  notAMac: { en: 'Calling through an iPhone needs a Mac.', ko: 'iPhone으로 걸려면 Mac이 필요해요.' },
  useSip: {
    en: 'Use a SIP account, or dial from your phone by QR code.',
    ko: 'SIP 계정을 쓰거나, QR 코드로 휴대폰에서 직접 걸어 주세요.',
  },
  notReady: { en: 'This Mac is not ready to call. {fixes}', ko: '이 Mac은 아직 전화를 걸 준비가 안 됐어요. {fixes}' },
  waiting: { en: 'Waiting for the iPhone checklist.', ko: 'iPhone 준비 목록이 끝나기를 기다리고 있어요.' },
  calibrationNotStarted: {
    en: 'Calibration has not begun. Start it again.',
    ko: '위치 맞추기가 시작되지 않았어요. 처음부터 다시 해 주세요.',
  },
})
