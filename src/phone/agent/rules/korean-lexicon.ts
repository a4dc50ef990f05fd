/**
 * The vocabulary of Korean opt-out IVRs, which the recognizer prefers over phonetically similar words. List correct
 * spellings only, never recognition errors. A word that indicates an opt-out needs its opposites too (되었 and 되겠, 등록 and
 * 해제, 눌러 and 불러), or they would be misrecognized as that word.
 */
const WORDS = {
  optOut: `수신 수신거부 거부 차단 거절 동의 허용 등록 신청 접수 처리 설정 요청 완료 적용 반영 확정 추가 저장 진행
    해제 해지 철회 취소 중단 중지 정지 삭제 제외 유지 재개 복구 변경 종료 탈퇴 구독 가입 실패 보류 반려 오류 장애 불가
    미등록 재수신 재입력 임시 예정 예약 대기 지연 초과 점검 가능 필요 희망 일치 문제 신청서 접속 마감 준비 조치 제거 성공 전달 마무리 이루어
    절차 기록 영구 신규 일괄 포함`,
  // Valid words that are phonetically close to a completion verb and would otherwise be corrected to it.
  unrelatedActions: `만료 선정 수정 조정 지정 결정 설치 설명 신설 신축 심사 차감 반송 반복 약정 판정 확보 작성 제공 누락 철수 철거
    전용번호 전용전화 접촉 접근 확장 정리`,
  // Valid words that would otherwise be corrected to 수신, which would turn another request into an opt-out.
  unrelatedTopics:
    '유심 착신 송신 통신 갱신 회신 수령 수강 수리 수술 수입 수집 수납 수표 수금 주식 주소 출금 투신 조식 중식 부식',
  ads: `광고 광고성 문자 메시지 전화 이메일 스팸 마케팅 홍보 소식 알림 정보 혜택 할인 쿠폰 이벤트 행사 상품 발송 전송
    연락 목록 명단 대상 상태 내역 내용 여부 종류 의사 결과 배송 주문 결제 구매 요금 유료 무료 보험 대출 매장 포인트
    교환 반품 정기 수수료 선거 운동 후보 쇼핑 특가 세일 판촉 프로모션 권유 분양 경품 사은품 응모 추첨 체험 제휴 부가
    청구 계약 배달 택배 보안 우편 푸시 앱 멤버십`,
  numbers: `번호 전화번호 휴대폰 휴대전화 핸드폰 발신 연락처 인증 코드 고유 업체 숫자 자리 뒷자리 앞자리 끝자리 버튼
    우물정자 별표 샵 입력 선택 확인 조회 주민 생년월일 비밀번호 카드 계좌 여권 아이디 성함 하단 괄호 표시 표기 기재 승인
    식별 번과 번 공일공 공 영 한 두 세 네 다섯 여섯 일곱 여덟 아홉 열 열한 열여섯 개 시 분 일 월 년 원`,
  people: `고객 고객님 회원 본인 귀하 외국인 저희 상담 상담원 상담사 담당자 직원 센터 서비스 시스템 안내 연결 문의 통화 이용
    사용 메뉴 방법 시간 업무 운영 평일 오전 오후 홈페이지 녹음 소리 자동 한국어 불편 여보세요 안녕 안녕히 감사 죄송
    말씀 무엇을 어떻게 어디 누구 무슨 예 아니오 아니요`,
  adverbs: `이미 벌써 기존 이전 현재 지금 방금 이제 아직 앞으로 이후 나중에 다시 계속 그만 더 이상 정상 정상적으로 모두 모든
    전체 바로 즉시 직접 최종 잘못 잠시 잠시만 일시 중복 다른 다음 해당 상기 그대로 정말 그러면 그냥 처음 마지막 내일 오늘 하루 이내
    경우 위해 따라 대로 없이 후 뒤 전 중 중인 및 또는 안 못 수 것 점 궁금
    그동안 그외 더는 이번 일반 최대 아래 소중한 좋은 따로 함께 먼저 대신 전부 다만 나머지 차례로 연속 이어서 대한 대해 관련 그래도`,
  verbs: `눌러 불러 누르 누른 걸어 거신 적힌 알려 보내 남겨 도와 기다려 기다리 끊어 끊으 끊지 받 받으 받아 받은 받지 받기 듣기
    들으 원하 원치 맞 맞으 틀리 다르 아니 아닌 아닙니다 그렇지 모르 싶 싶으 있 있으 없 없으 않 않으 않은 않았 못했
    끝나 끝난 끝났 마치 마쳤 되 된 될 되어 되었 되겠 되셨 되지 됐 됩니다 하 할 해 하여 하였 하셨 하겠 하지 했 합니다
    하신 하실 하시 하세요 하십시오 주 주신 주셔서 주시 주세요 주십시오 드려 드리 드린 드릴 드렸 드립니다 계세요 계십니다 보시
    마세요 바랍니다 부탁 끄시 쉬시 걸릴 지웠 멈췄 올려 끝냈 바뀌 바꾸 싫으 않아 없어 풀리 빼 뺀 고맙 됐습니더`,
  endings: `습니다 습니까 십니까 는지 입니다 입니까 세요 십시오 어요 나요 까요 인데요 겠 셨 시 신 실 면 시면 려면 시려면 고 며 으며
    지만 으니 기 도록 거나 셔야 어야 이 가 은 는 을 를 의 에 에서 에게 께서 로 으로 와 과 도 만 부터 까지 적인`,
}

export const KOREAN_LEXICON: readonly string[] = Object.values(WORDS).flatMap((words) => words.split(/\s+/))

/** Verbs that reverse an action. */
export const REVERSAL_VERBS = '해제 철회 취소 해지 중지 정지 삭제 중단 제외 종료 보류 실패 재개 유지 복구'.split(' ')

/**
 * Verbs that complete an action. A wrong correction could cause a false confirmation, so their edit cost limit is
 * lower.
 */
export const COMPLETION_VERBS = '등록 처리 설정 신청 요청 접수 완료 적용 반영 확정 거부 차단 동의 입력 확인'.split(' ')

const TOPIC = '수신거부|수신차단|수신동의|수신설정|광고차단|광고수신|문자수신|수신'
const ACTION_VERB = [...REVERSAL_VERBS, ...COMPLETION_VERBS].join('|')
const PARTICLE = '이|가|을|를|은|는'
const TENSE =
  '되었습니다|됐습니다|됐어요|되셨습니다|했습니다|하였습니다|되어있습니다|되겠습니다|하겠습니다|됩니다|되었습니까|되지않|중입니다|중인번호입니다'
const CONDITIONAL = '하시려면|하시면|하시겠습니까|하실|원하시면|원하시는'

/**
 * The fixed phrases that determine a call's outcome, used to correct recognition errors. A phrase is a space-separated
 * sequence of slots; `|` separates the alternatives of a slot, and a trailing `?` makes it optional.
 */
export const KOREAN_PHRASES = [
  `수신거부|수신차단|수신동의|수신설정`,
  `${TOPIC} ${PARTICLE}? ${ACTION_VERB}|목록에 ${PARTICLE}? ${TENSE}|${CONDITIONAL}|끝났습니다?`,
  `${TOPIC} ${PARTICLE}? ${TENSE}|${CONDITIONAL}`,
  `${ACTION_VERB} ${PARTICLE}? ${TENSE}|${CONDITIONAL}|끝났습니다`,
  `${ACTION_VERB} ${PARTICLE}`,
  `이미|번호의|번호는|고객님의 수신거부`,
  '되었습니다|되겠습니다|되었습니까|하였습니다|원하시면|하시려면|맞으시면|받으시면|맞으면|받으면|틀리면',
  '전화|인증|비밀|카드|회원|주민|주문|고유|업체|승인|다른|발신|휴대폰 번호',
  '휴대폰|주민등록|생년월일|우물정자|별표|상담원|여보세요|도와드|광고',
  '목록에|명단에 등록|추가',
  '번호 뒷자리|앞자리|끝자리',
  '누르고|누르신후|입력하고|번호와 별표|우물정자 를 누르|눌러?',
  '눌러|불러|걸어 주세요|주십시오|주시',
  `계속|다시|그만 받|진행|${CONDITIONAL}`,
]
