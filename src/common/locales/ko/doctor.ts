import type { Translation } from '../catalog.ts'

export const doctorCatalog: Translation['doctor'] = {
  commands: {
    doctor: '모든 기능을 점검하고 해결 방법을 알려 줘요',
    report: '비밀 정보와 메시지 내용을 뺀 공유용 보고서도 저장해요',
    selfTest: '이 컴퓨터에서 창, 클릭, 단축키, 훅, 캡처, 소리를 직접 시험하고 보고서를 저장해요',
    json: 'JSON으로 출력해요',
  },
  runChecks: {
    genericFix: '위에 나온 문제를 해결한 뒤 다시 확인해 주세요.',
  },
}
