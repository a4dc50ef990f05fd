import type { Translation } from '../catalog.ts'

export const quickAskCatalog: Translation['quickAsk'] = {
  box: {
    title: '바로 묻기',
    placeholder: '보리에게 물어보세요…',
    hint: 'Ctrl+Enter로 대화 열기',
    openInPanel: '대화 창에서 열기',
    send: '보내기',
  },
}
