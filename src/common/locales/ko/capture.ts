import type { Translation } from '../catalog.ts'

export const captureCatalog: Translation['capture'] = {
  feature: {
    title: '내 화면 보여 주기',
    fileName: '스크린샷',
    failed: '화면을 가져오지 못했어요',
    openSettings: '시스템 설정 열기',
    macPermission:
      'macOS에서 화면 기록이 허용되지 않았어요. 시스템 설정 → 개인정보 보호 및 보안 → 화면 기록에서 보리(또는 보리를 실행한 터미널)를 켠 뒤 보리를 다시 시작해 주세요.',
    noPicker:
      'Wayland에서는 데스크톱의 도구만 화면을 가져올 수 있어요. spectacle, gnome-screenshot, grimshot 중 하나를 설치하거나 스크린샷을 대화에 붙여 넣어 주세요.',
  },
  picker: {
    title: '영역을 끌거나 창을 클릭하세요',
    hint: 'Tab 창 고르기 · Enter 첨부 · Esc 취소',
    image: '내 화면',
  },
}
