import type { Translation } from '../catalog.ts'

export const vaultCatalog: Translation['vault'] = {
  checks: {
    vaultMissing: '보관함 {directory}을(를) 찾을 수 없어요.',
    vaultMissingFix: '디스크를 연결하거나 설정에서 다른 보관함을 골라 주세요.',
    opensInObsidian: '{directory}. 노트는 Obsidian에서 열려요.',
    opensInPanel: '{directory}. Obsidian에서 이 폴더를 보관함으로 열기 전까지 노트는 보리에서 열려요.',
  },
  frontMatter: {
    notEditable:
      '이 노트의 속성(front matter)이 올바른 YAML이 아니거나 특이한 형태여서 “{key}”에 값을 더할 수 없어요. 아무것도 저장하지 않았으니 속성을 고치거나 {key} 없이 저장해 주세요.',
    tooLong:
      '이 노트의 속성(front matter)이 {limit, number}자를 넘어서 아무것도 저장하지 않았어요. 속성을 줄이거나 {key} 없이 저장해 주세요.',
  },
  notePage: {
    openFailed: '노트를 열 수 없어요',
    hint: 'Obsidian에서 이 폴더를 보관함으로 한 번 열어 두면, 다음부터 노트가 Obsidian에서 바로 열려요.',
    truncated: '노트가 너무 길어서 앞부분만 보여 드려요. 나머지는 Obsidian에서 읽어 주세요.',
    back: '뒤로',
    tags: '태그',
    sources: '출처',
    task: '할 일',
    noteCount: '노트 {count, number}개',
    partialCount: '노트 {totalCount, number}개 중 처음 {count, number}개',
    headingNotFound: '이 노트에는 “{name}” 제목이 없어요. 이름이 바뀌었을 수 있어요.',
    imageDamaged: '“{name}” 이미지가 손상되어 보여 드릴 수 없어요.',
    copyDirectory: '폴더 경로 복사',
    open: 'Obsidian에서 열기',
  },
  page: {
    title: '노트',
  },
  settings: {
    title: '노트',
    directory: 'Obsidian 보관함',
    hint: 'Claude가 이곳의 노트를 읽어요. 직접 고른 보관함에는 쓰기 전에 먼저 물어봐요.',
    defaultDirectory: '브레인 폴더 안의 기본 보관함',
    knownVaults: '내 보관함',
    opensInObsidian: '노트는 Obsidian에서 열려요.',
    opensInPanel: 'Obsidian에서 이 폴더를 보관함으로 열기 전까지 노트는 보리에서 열려요.',
  },
  setup: {
    notFound: '{path} 폴더가 없어요. 철자를 확인하거나 디스크를 연결해 주세요.',
    notDirectory: '{path} 경로는 파일이에요. 노트가 들어 있는 폴더를 입력해 주세요.',
    unreadable: '{path} 폴더를 읽을 수 없어요. 권한을 확인하거나 다른 폴더를 골라 주세요.',
    configDirectory: '{path} 폴더에는 Obsidian 설정이 들어 있어요. 그 상위 폴더를 입력해 주세요.',
  },
  vault: {
    vaultMissing: '보관함 {path}을(를) 찾을 수 없어요. 디스크를 연결하거나 설정에서 다른 보관함을 골라 주세요.',
    noteNotFound: '보관함에 “{name}” 노트가 없어요. 이름이 바뀌었거나 지워졌을 수 있어요.',
    noteExists: '“{name}” 노트가 이미 있어요. 먼저 읽은 뒤 덧붙이거나 바꾸고, 아니면 다른 제목을 써 주세요.',
    noteChanged: '노트를 연 뒤에 내용이 바뀌어서 저장하지 않았어요. 새 내용을 불러왔으니 다시 눌러 주세요.',
    imageNotFound: '보관함에 “{name}” 이미지가 없어요.',
    imageTooLarge: '“{name}” 이미지는 {megabytes}MB가 넘어요. Obsidian에서 노트를 열어 확인해 주세요.',
    tooLarge: '{path} 파일은 {megabytes}MB가 넘어서 여기서 열 수 없어요. Obsidian에서 열거나 나눠 주세요.',
  },
  search: {
    stillIndexing: '{path}의 노트를 아직 색인하고 있어요. 잠시 뒤에 다시 검색해 주세요.',
    failed: '노트를 검색하지 못했어요({cause}). {path} 폴더에 쓸 수 있는지, 디스크에 빈 공간이 있는지 확인해 주세요.',
  },
  vaultFiles: {
    noTitle: '노트 제목에는 글자나 숫자가 있어야 해요.',
    outsideVault: '“{name}”은(는) 보관함의 노트 밖을 가리켜서 저장하지 않았어요. 보관함 안의 이름을 써 주세요.',
  },
}
