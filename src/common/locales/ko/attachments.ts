import type { Translation } from '../catalog.ts'

export const attachmentsCatalog: Translation['attachments'] = {
  chatPart: {
    attach: '파일 첨부',
  },
  chips: {
    list: '첨부 파일',
    remove: '{name} 빼기',
    drop: '여기에 놓으면 첨부돼요',
    byPath: '경로만',
    scaled: '크기 줄임',
    firstFrame: '첫 장면만',
  },
  feature: {
    visionUnsupported: '이 모델은 그림이나 PDF를 받지 못해서 이름과 경로만 전달했어요.',
  },
  paste: {
    textOnly: '글만 붙여 넣었어요. 함께 복사된 그림을 첨부하려면 그림만 따로 복사해 주세요.',
  },
  shared: {
    pathOnly: '{name}: Claude에게 이름과 경로를 알려 주면 도구로 읽어요.',
    overBudget: '{name}: 다른 파일과 함께 한 메시지에 담기에는 커요. Claude에게 경로를 알려 주면 도구로 읽어요.',
    scaled: '{name}: Claude가 받는 최대 크기인 1,568px로 줄여서 보내요. 작은 부분이 중요하면 잘라서 첨부해 주세요.',
    firstFrame: '{name}: 움직이는 그림이라 Claude는 첫 장면만 봐요.',
  },
  uploadTracker: {
    moreRejected: '그 밖에 파일 {count, number}개도 첨부되지 않았어요. 조금씩 나눠 첨부하면 이유를 볼 수 있어요.',
    storeFailed: '보내지 않은 첨부 파일이 다시 시작하면 남지 않아요. {cause}',
  },
  validation: {
    directory: '{name}: 폴더는 첨부할 수 없어요. 안에 있는 파일을 첨부하거나 메시지에 경로를 적어 주세요.',
    specialFile: '{name}: 일반 파일이 아니라 장치나 파이프예요. 내용을 파일로 저장한 뒤 첨부해 주세요.',
    missing: '{name}: 파일이 없어요. 경로를 확인하거나, 옮겼다면 다시 첨부해 주세요.',
    unreadable: '{name}: 읽을 수 없어요({cause}). 파일을 열 권한이 있는지 확인해 주세요.',
    empty: '{name}: 빈 파일이에요. 저장이나 다운로드가 끝났는지 확인해 주세요.',
    tooLarge: '{name}: 첨부 한도인 {limit} MB를 넘어요. 대신 메시지에 파일 경로를 적어 주세요.',
    storageFull:
      '{name}: 첨부 파일 보관 한도({limit})를 넘어서 추가하지 못했어요. 설정 → 저장 공간에서 한도를 늘리거나 보낸 파일의 사본을 삭제해 주세요.',
    tooManyFiles: '{name}: 메시지 하나에는 {limit}개까지만 첨부할 수 있어요.',
    corrupt: '{name}: 손상되었거나 잘린 {format} 파일이에요. 다시 저장하거나 내려받아 주세요.',
    tooManyPixels: '{name}: 픽셀이 너무 많아요({width} × {height}). {limit}메가픽셀 이하로 줄여 주세요.',
    unknownId: '첨부 파일이 사라졌어요. 다시 첨부해 주세요.',
    interrupted: '{name}: 첨부하는 도중에 창이 닫혔어요. 목록에 없으면 다시 첨부해 주세요.',
    saveFailed: '{name}: 저장하지 못했어요({cause}). 디스크에 빈 공간이 있는지 확인해 주세요.',
  },
}
