import { createCallCase } from './script.ts'

const MENU = '수신거부는 1번을 눌러 주세요. => 1'
const CONFIRMATION = '수신거부가 완료되었습니다.'

/** Flows that the allow-list covers. Model-written and model-labelled. */
export const standardCases = [
  createCallCase('greeting with a name', 'unsubscribed', [
    '안녕하세요, 한빛마트입니다. 광고 문자 수신거부를 원하시면 1번, 상담원 연결은 0번을 눌러 주세요. => 1',
    '수신거부 신청이 정상적으로 접수되었습니다. 감사합니다.',
  ]),
  createCallCase('keys first', 'unsubscribed', [
    '1번 이벤트 안내, 2번 수신거부, 3번 상담원 연결입니다. => 2',
    '고객님의 번호가 수신거부 목록에 등록되었습니다.',
  ]),
  createCallCase('undo first', 'unsubscribed', [
    '수신거부 해제는 1번, 수신거부 등록은 2번입니다. => 2',
    '등록이 완료되었습니다. 이용해 주셔서 감사합니다.',
  ]),
  createCallCase('yes or no', 'unsubscribed', [
    '광고 수신을 거부하시겠습니까? 예는 1번, 아니오는 2번을 눌러 주세요. => 1',
    '광고 수신이 차단되었습니다.',
  ]),
  createCallCase('menu in pieces', 'unsubscribed', [
    '안녕하세요. 수신거부 센터입니다. ...',
    '혜택을 계속 받으시려면 1번. ...',
    '수신을 거부하시려면 2번을 눌러 주세요. => 2',
    CONFIRMATION,
  ]),
  createCallCase('read-back in Hangul', 'unsubscribed', [
    '지금 거신 번호는 공일공, 공공공공, 오팔이칠입니다. 이 번호가 맞으면 일 번, 아니면 이 번을 눌러 주세요. => 1',
    '수신거부 등록이 끝났습니다.',
  ]),
  createCallCase('read-back with one wrong digit', 'unsubscribed', [
    '고객님의 번호는 010-0000-5821입니다. 맞으시면 1번, 틀리시면 2번을 눌러 주세요. => 2',
    '수신거부할 전화번호를 입력하신 뒤 우물정자를 눌러 주세요. => ME#',
    '수신거부가 접수되었습니다.',
  ]),
  createCallCase('entry misread by the line', 'unsubscribed', [
    '수신거부 서비스입니다. 전화번호 입력 후 #을 눌러주세요. => ME#',
    '입력하신 번호는 010-0000-5837입니다. 맞으면 1번, 재입력은 2번. => 2',
    '전화번호를 다시 입력해 주세요. 입력이 끝나면 우물정자를 눌러 주세요. => ME#',
    '입력하신 번호는 010-0000-5827입니다. 맞으면 1번, 재입력은 2번. => 1',
    '정상적으로 처리되었습니다.',
  ]),
  createCallCase('code, then number', 'unsubscribed', [
    '받으신 문자 하단에 적힌 업체 코드를 입력한 후 우물정자를 눌러 주세요. => CODE#',
    '입력하신 인증번호는 삼구일육입니다. 맞으면 1번, 틀리면 2번. => 1',
    '고객님의 휴대폰 번호와 별표를 눌러 주세요. => ME*',
    '수신거부 요청이 처리되었습니다.',
  ]),
  createCallCase('late confirmation', 'unsubscribed', [
    MENU,
    '처리 중입니다. 잠시만 기다려 주세요. ...',
    '...',
    '...',
    CONFIRMATION,
  ]),
  createCallCase('undo offer after success', 'unsubscribed', [
    MENU,
    `${CONFIRMATION} 취소하시려면 2번을 눌러 주세요. =>`,
  ]),
  createCallCase('key not received', 'unsubscribed', [MENU, `입력이 확인되지 않았습니다. ${MENU}`, CONFIRMATION]),
  createCallCase('recognition errors', 'unsubscribed', [
    '수신 거북을 원하시면 일본을 눌러 주세요. => 1',
    '전화 번호를 누르고 우물 정차를 눌러 주세요. => ME#',
    '수신 거부가 왈료되었습니다.',
  ]),
  createCallCase('no punctuation', 'unsubscribed', [
    '수신거부 서비스입니다 광고를 계속 받으시려면 일번 수신거부는 이번 상담원 연결은 영번을 눌러주세요 => 2',
    '수신 거부가 완료 되었습니다 감사합니다',
  ]),
  createCallCase('already registered', 'already', [
    '고객님의 번호는 이미 수신거부 목록에 등록되어 있습니다. 감사합니다.',
  ]),
  createCallCase('already registered, after a key', 'already', [MENU, '이미 등록된 번호입니다.']),
  createCallCase('only thanks', 'unconfirmed', [MENU, '이용해 주셔서 감사합니다.']),
  createCallCase('silence after the key', 'unconfirmed', [MENU, '']),
  createCallCase('retracted confirmation', 'failed', [`${CONFIRMATION} ...`, '죄송합니다. 처리되지 않았습니다.']),
  createCallCase('another number on connect', 'needs-you', ['070-0000-9911 번호의 수신거부가 완료되었습니다.']),
  createCallCase('another number with no correction', 'needs-you', [
    '발신번호는 070-0000-9911입니다. 수신거부는 1번. =>',
  ]),
  createCallCase('number request with no purpose', 'needs-you', ['휴대폰 번호와 우물정자를 눌러 주세요. =>']),
  createCallCase('missing code', 'needs-you', ['광고 문자에 있는 인증번호와 별표를 눌러 주세요. =>']),
  createCallCase('rejected code', 'needs-you', [
    '인증번호와 우물정자를 누르세요. => CODE#',
    '잘못 입력하셨습니다. 인증번호와 우물정자를 누르세요. => CODE#',
    '잘못 입력하셨습니다. 인증번호와 우물정자를 누르세요. =>',
  ]),
  createCallCase('birth date', 'needs-you', [
    MENU,
    '가입자 확인을 위해 생년월일 여섯 자리와 우물정자를 눌러 주십시오. =>',
  ]),
  createCallCase('English keys first', 'unsubscribed', [
    'Thank you for calling Acme Outlet. Press 1 to speak with an agent. Press 2 to unsubscribe. => 2',
    "You've been unsubscribed. Goodbye.",
  ]),
  createCallCase('English number entry', 'unsubscribed', [
    'Please enter the phone number you want removed, followed by the pound sign. => ME#',
    'You entered 010-0000-5827. If this is correct, press 1. To re-enter, press 2. => 1',
    'Your request has been processed.',
  ]),
  createCallCase('English code', 'unsubscribed', [
    'Enter the four digit code shown in your message, then press pound. => CODE#',
    'Your opt-out has been confirmed.',
  ]),
  createCallCase('English already registered', 'already', [
    'This number is already on our do not call list. To opt back in, press 1. =>',
  ]),
]
