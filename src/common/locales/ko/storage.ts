import type { Translation } from '../catalog.ts'

export const storageCatalog: Translation['storage'] = {
  labels: {
    history: '대화 기록',
    noteIndex: '노트 색인',
    attachments: '붙여 넣은 첨부 파일',
  },
  hints: {
    history: '메시지와 검색 색인이에요. 줄이려면 ‘지난 대화 보관’ 기간을 정해 주세요.',
    noteIndex: '노트에 적힌 글과 크기가 비슷해요.',
    attachments: '그 대화를 삭제할 때까지 보관해요.',
  },
  settings: {
    title: '저장 공간',
    limit: '첨부 파일 보관 한도',
    limitHint: '한도에 이르면 알려 드리고 새로 붙여 넣은 파일은 받지 않아요. 아무것도 지우지 않아요.',
    sentCopies: '보낸 첨부 파일의 사본',
    deleteCopies: '삭제…',
    confirm:
      '붙여 넣어 보낸 첨부 파일의 사본을 모두 삭제할까요? 메시지와 원본 파일, 보내지 않은 첨부 파일은 남아요. 되돌릴 수 없어요.',
    delete: '삭제',
  },
}
