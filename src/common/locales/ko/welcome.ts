import type { Translation } from '../catalog.ts'

export const welcomeCatalog: Translation['welcome'] = {
  feature: {
    hello: '안녕하세요, 보리예요!',
    notInstalled: '저는 Claude Code로 생각하는데, 이 컴퓨터에서 찾지 못했어요. 설치한 뒤에 다시 찾아볼게요.',
    install: 'Claude Code 받기',
    checkAgain: '다시 찾기',
    signedOut: 'Claude Code는 찾았는데 아직 로그인이 안 되어 있어요.',
    signIn: '로그인',
    connectPrompt: '{agents}의 터미널 세션도 지켜보다가 권한 요청이 오면 여기로 가져올까요?',
    watch: '지켜보기',
    later: '나중에',
    reloadHint:
      '이미 열려 있는 Claude Code 세션에서는 /reload-plugins를 한 번 입력해 주세요. 그래야 요청이 저에게 와요.',
    gotIt: '알겠어요',
    ready: '저를 클릭하면 대화하고, 끌어서 옮길 수 있어요. 오른쪽 클릭도 해 보세요.',
  },
}
