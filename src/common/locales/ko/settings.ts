import type { Translation } from '../catalog.ts'

export const settingsCatalog: Translation['settings'] = {
  checkList: {
    description: '어떤 기능이 되는지, 안 되는 건 어떻게 고치는지 알려 줘요.',
    run: '점검하기',
    passed: '정상',
    failed: '꺼짐',
  },
  checks: {
    correct: '{path} 파일을 고치거나, 다른 곳으로 옮겨 기본값으로 시작해 주세요.',
  },
  fields: {
    off: '사용 안 함',
    hotkeyConflict: '다른 프로그램이 쓰고 있는 키예요. 다른 키를 골라 주세요.',
    invalidHotkey:
      '저장하지 못했어요: {keys} 키는 단축키로 쓸 수 없어요. Ctrl, Alt, Command와 함께 글자, 숫자, F 키를 눌러 주세요.',
    hotkeyHint: 'Ctrl, Alt, Command와 함께 새 키를 누르세요. Backspace를 누르면 꺼져요.',
  },
  general: {
    general: '일반',
    language: '언어',
    theme: '화면 모드',
    system: '시스템 설정대로',
    light: '밝게',
    dark: '어둡게',
    doNotDisturb: '방해 금지',
    doNotDisturbHint: '소리와 알림을 끄고, 권한은 터미널에서 물어봐요.',
    startAtLogin: '로그인할 때 시작',
    hotkeys: '단축키',
    chat: '대화 열기',
    allow: '요청 허용',
    deny: '요청 거부',
    promptHotkeyHint: '말풍선이 떠 있을 때만 동작해요.',
    health: '상태 점검',
    quickAsk: '바로 묻기',
    capture: '내 화면 보여 주기',
    hide: '모두 숨기기·보이기',
  },
  hotkeyRules: {
    common: '저장하지 않았어요. {keys} 키는 다른 프로그램에서 써야 해요. Ctrl+Alt+Y처럼 보조 키를 하나 더 넣어 주세요.',
    taken:
      '저장하지 않았어요. {keys} 키는 이미 보리의 다른 단축키예요. 그 단축키를 먼저 바꾸거나 다른 키를 골라 주세요.',
  },
  page: {
    title: '설정',
    search: '설정 검색',
    sections: '설정 항목',
    noMatches: '“{text}”에 맞는 설정이 없어요.',
  },
  resolveSettings: {
    unknown: '“{path}” 설정은 없어서 무시했어요.',
    misspelled: '“{path}” 설정은 없어요. {example} 형식으로 적어 주세요.',
    fallback: '고칠 때까지 쓰는 값: {value}.',
    guarded: '안전을 위해 파일을 고칠 때까지 “{path}” 설정은 {value} 상태로 둬요.',
  },
  settingsFile: {
    unknown: '“{path}” 설정은 없어요.',
    rejected: '설정을 저장하지 못했어요: {cause}.',
    reason: '저장하지 못했어요: {cause}.',
    notGroup: '“{path}”에는 객체가 필요해요',
    empty: '파일이 비어 있어요',
    damaged:
      '파일을 온전히 읽을 수 없어요: {cause}. 읽을 수 있는 값과 마지막으로 읽은 값을 쓰고, 파일을 고치거나 옮길 때까지 설정을 저장하지 않아요.',
    more: '문제가 {count}개 더 있어요.',
  },
  settingsNotice: {
    title: 'settings.json을 확인해 주세요',
    saveFallback: '이 값으로 저장',
  },
}
