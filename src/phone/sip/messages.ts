import { defineMessages } from '../../common/localization.ts'

export const messages = defineMessages({
  invalidAddress: {
    en: '"{address}" is not a SIP address. Check the server and user name in Settings.',
    ko: '"{address}"은(는) SIP 주소가 아니에요. 설정에서 서버와 사용자 이름을 확인해 주세요.',
  },
  unreachable: {
    en: 'The SIP server {server} cannot be reached ({cause}). Check its address, the transport and your network.',
    ko: 'SIP 서버 {server}에 연결할 수 없어요({cause}). 서버 주소와 전송 방식, 네트워크를 확인해 주세요.',
  },
  noReply: { en: 'no reply', ko: '응답 없음' },
  accountRejected: {
    en: 'The SIP server refused this account ({status}). Check the user name and password in Settings.',
    ko: 'SIP 서버가 계정을 거부했어요({status}). 설정에서 사용자 이름과 비밀번호를 확인해 주세요.',
  },
  forbidden: {
    en: 'The SIP provider does not allow this call ({status}). Check the password, your credit, and that the account may call toll-free numbers.',
    ko: 'SIP 사업자가 이 통화를 허용하지 않았어요({status}). 비밀번호와 잔액, 무료 번호로 걸 수 있는 계정인지 확인해 주세요.',
  },
  unknownNumber: {
    en: 'The SIP provider does not know this number ({status}). It may be out of service, or the provider may want international format.',
    ko: 'SIP 사업자가 모르는 번호예요({status}). 없는 번호이거나, 국제 형식으로 걸어야 할 수 있어요.',
  },
  noCodec: {
    en: 'The SIP provider and Bori found no common audio format. Allow G.711 on the account, and check that "Encrypt audio" matches what the provider expects.',
    ko: 'SIP 사업자와 맞는 음성 형식이 없어요. 계정에서 G.711을 허용하고, "음성 암호화" 설정이 사업자와 맞는지 확인해 주세요.',
  },
  redirected: {
    en: 'The SIP server sent the call elsewhere ({status}). Bori dials only the number you agreed to.',
    ko: 'SIP 서버가 통화를 다른 곳으로 돌렸어요({status}). 보리는 허락받은 번호에만 걸어요.',
  },
  failed: {
    en: 'The SIP server reported an error ({status}). Try again later.',
    ko: 'SIP 서버에서 오류가 났어요({status}). 잠시 뒤에 다시 시도해 주세요.',
  },
  noAudio: {
    en: 'No sound came from the SIP provider. Let Bori receive UDP in your firewall, and turn off "SIP ALG" in your router.',
    ko: 'SIP 사업자에게서 소리가 오지 않았어요. 방화벽에서 보리의 UDP 수신을 허용하고, 공유기의 "SIP ALG"를 꺼 주세요.',
  },
})
