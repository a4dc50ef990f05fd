import { defineMessages } from '../../../../common/localization.ts'

export const messages = defineMessages({
  noAccount: { en: 'No SIP account is set up.', ko: 'SIP 계정이 설정되어 있지 않아요.' },
  addAccount: {
    en: 'Enter its server and user name under Settings → Phone line.',
    ko: '설정 → 전화 회선에서 서버와 사용자 이름을 입력해 주세요.',
  },
  noPassword: { en: '{account}, with no password.', ko: '{account}, 비밀번호 없음' },
  invalidPasswordFile: {
    en: '{path} cannot be read. Bori has left it as it is: move it away, then enter the password again.',
    ko: '{path} 파일을 읽을 수 없어요. 파일은 그대로 두었으니 다른 곳으로 옮긴 뒤 비밀번호를 다시 입력해 주세요.',
  },
})
