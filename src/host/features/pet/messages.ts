import { defineMessages } from '../../../common/localization.ts'

export const messages = defineMessages({
  fileMissing: {
    en: 'The pack has no {file}. A pet pack is a folder or zip with pet.json and a sprite sheet.',
    ko: '펫 팩에 {file} 파일이 없어요. 펫 팩은 pet.json과 스프라이트 시트가 든 폴더나 zip이에요.',
  },
  pathNotFound: {
    en: 'There is nothing at {path}. Check the path.',
    ko: '{path} 경로에 아무것도 없어요. 경로를 확인해 주세요.',
  },
  fileUnreadable: {
    en: '{file} cannot be read ({cause}). Check that it is a file you may open.',
    ko: '{file} 파일을 읽을 수 없어요({cause}). 열 수 있는 파일인지 확인해 주세요.',
  },
  fileTooLarge: {
    en: '{file} is larger than {megabytes} MB, the most Bori reads for it. Use a smaller one.',
    ko: '{file} 파일이 한도인 {megabytes}MB보다 커요. 더 작은 파일을 써 주세요.',
  },
  pathOutsidePack: {
    en: '{file} points outside the pack, so Bori will not read it. Put the file inside the pack’s folder.',
    ko: '{file} 경로가 펫 팩 바깥을 가리켜서 읽지 않았어요. 파일을 펫 팩 폴더 안에 넣어 주세요.',
  },
  invalidManifest: {
    en: 'pet.json is not valid ({cause}). Correct it, or get the pack again.',
    ko: 'pet.json이 올바르지 않아요({cause}). 고치거나 펫 팩을 다시 받아 주세요.',
  },
  unsupportedVersion: {
    en: 'The pack has sprite version {version}; Bori reads versions 1 and 2. Update Bori or use another pack.',
    ko: '스프라이트 버전이 {version}인 펫 팩이에요. 보리는 버전 1과 2를 읽어요. 보리를 업데이트하거나 다른 팩을 써 주세요.',
  },
  unsupportedImageFormat: {
    en: '{file} is not a WebP or PNG picture. Save the sprite sheet in one of those formats.',
    ko: '{file} 파일은 WebP나 PNG 그림이 아니에요. 스프라이트 시트를 둘 중 한 형식으로 저장해 주세요.',
  },
  corruptImage: {
    en: '{file} is damaged or cut short. Get the pack again.',
    ko: '{file} 파일이 손상되었거나 잘렸어요. 펫 팩을 다시 받아 주세요.',
  },
  tooManyPixels: {
    en: 'The sprite sheet is {size}, more than the {megapixels} megapixels Bori opens. Use a smaller one.',
    ko: '스프라이트 시트가 {size} 크기라서 한도인 {megapixels}메가픽셀을 넘어요. 더 작은 시트를 써 주세요.',
  },
  invalidSheetSize: {
    en: 'The sprite sheet is {size}, not 1536×1872 (version 1) or 1536×2288 (version 2). Resize it, or describe its grid with "frame" in pet.json: width, height, columns and rows.',
    ko: '스프라이트 시트가 {size} 크기예요. 1536×1872(버전 1)나 1536×2288(버전 2)로 맞추거나 pet.json의 "frame"에 격자(width, height, columns, rows)를 적어 주세요.',
  },
  gridMismatch: {
    en: '"frame" in pet.json covers {grid}, but the sprite sheet is {size}. Make them match.',
    ko: 'pet.json의 "frame"은 {grid} 크기인데 스프라이트 시트는 {size} 크기예요. 둘을 맞춰 주세요.',
  },
  tooManyFrames: {
    en: 'The pack has {count} frames; the most is {limit}. Use fewer rows or columns.',
    ko: '프레임이 {count}개예요. 최대 {limit}개까지 쓸 수 있으니 행이나 열을 줄여 주세요.',
  },
  frameOutOfRange: {
    en: 'The animation "{name}" uses frame {frame}, but the last frame is {last}. Correct it in pet.json.',
    ko: '"{name}" 애니메이션이 {frame}번 프레임을 쓰는데 마지막 프레임은 {last}번이에요. pet.json을 고쳐 주세요.',
  },
  invalidZip: {
    en: 'This is not a zip that Bori can open ({cause}). Get the pack again, or add its folder.',
    ko: '열 수 없는 zip 파일이에요({cause}). 펫 팩을 다시 받거나 폴더로 추가해 주세요.',
  },
  tooManyZipEntries: {
    en: 'The zip holds more than {limit} files. Zip only the pet’s own folder.',
    ko: 'zip 안에 파일이 {limit}개보다 많아요. 펫 폴더만 압축해 주세요.',
  },
  multipleManifests: {
    en: 'There are {count} pets in this one. Add them one at a time.',
    ko: '펫이 {count}마리 들어 있어요. 한 마리씩 추가해 주세요.',
  },
  unknownPack: {
    en: 'There is no pet called "{key}". Choose another from the list of pets.',
    ko: '"{key}" 펫을 찾을 수 없어요. 펫 목록에서 다른 펫을 골라 주세요.',
  },
  notRemovable: {
    en: 'Only a pet that you added to Bori can be removed here. A Codex pet is removed from Codex’s own folder.',
    ko: '보리에 직접 추가한 펫만 여기서 지울 수 있어요. Codex 펫은 Codex 폴더에서 지워 주세요.',
  },
  fallbackTitle: { en: 'The pet you chose cannot be shown', ko: '고른 펫을 보여 줄 수 없어요' },
  saveFailed: {
    en: 'The pet could not be saved ({cause}). Free some disk space and try again.',
    ko: '펫을 저장하지 못했어요({cause}). 디스크 공간을 확보한 뒤 다시 시도해 주세요.',
  },
})
