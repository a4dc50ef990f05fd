import type { Translation } from '../catalog.ts'

export const usageCatalog: Translation['usage'] = {
  labels: {
    fiveHour: '5시간',
    sevenDay: '주간',
    spendLimit: '지출 한도',
    resetsAt: '{time} 초기화',
    wasReset: '{time} 초기화됨',
    weekdayTime: '{timestamp, date, ::EEEE} {time}',
    measuredNow: '방금 확인',
    measuredAgo: '{age} 전 확인',
    input: '입력',
    output: '출력',
    cacheRead: '캐시 읽기',
    cacheWrite: '캐시 쓰기',
    total: '합계',
    date: '날짜',
    session: '세션',
    dailyTokens: '최근 7일 토큰',
    sessionTokens: '토큰 {count}개 사용',
    noTokens: '최근 7일 동안 쓴 토큰이 없어요.',
  },
  notices: {
    nearLimit: '{source}: {window, select, spend_limit {지출} other {{label}}} 한도의 {percent}%를 썼어요.',
    resetsAt: '{time}에 초기화돼요.',
    reset: '{source}: {window, select, spend_limit {지출} other {{label}}} 한도가 초기화됐어요.',
    open: '사용량 보기',
  },
  command: {
    description: '구독 한도와 사용한 토큰을 보여 줘요',
    json: '한도를 JSON으로 출력해요',
    tokens: '--json과 함께 쓰면 세션별, 날짜별 토큰을 대신 출력해요',
    noQuota:
      '아직 한도 정보가 없어요. 구독 중이면 보리가 켜져 있을 때 다음 답변과 함께 들어와요. API 키에는 한도 정보가 없어요.',
  },
  errors: {
    timedOut: '토큰을 세는 데 {seconds}초가 넘게 걸렸어요. 다시 시도해 주세요.',
  },
}
