import type { Translation } from '../catalog.ts'

export const commonCatalog: Translation['common'] = {
  childProcess: {
    timedOut: '{program} 프로그램이 {seconds, number}초 안에 끝나지 않아서 중단했어요.',
  },
  client: {
    hostStopped: '보리가 멈췄어요. `bori`로 다시 시작해 주세요.',
  },
  editFile: {
    notText: '{path} 파일이 손상되었거나 텍스트가 아니어서 그대로 두었어요. 편집기에서 열어 UTF-8로 저장해 주세요.',
    unencodable:
      '{path} 파일의 인코딩({encoding})으로는 “{character}” 글자를 쓸 수 없어서 그대로 두었어요. 그 글자를 빼거나 파일을 UTF-8로 저장해 주세요.',
    readOnly: '{path} 파일은 읽기 전용이라 그대로 두었어요. 쓰기를 허용하거나 다른 파일을 써 주세요.',
  },
  errors: {
    diskFull: '디스크가 가득 찼어요. 공간을 비운 뒤 다시 시도해 주세요.',
    fileFailure: '{path} 경로를 쓸 수 없어요: {cause}. {remedy}',
    failed: '문제가 생겼어요({cause}). 다시 시도해 보고, 계속되면 보리를 다시 시작해 주세요.',
    fieldIssue: '“{field}”에는 {predicate}',
    valueIssue: '{predicate}',
  },
  fileErrorCauses: {
    EACCES: '권한이 없어요',
    EROFS: '읽기 전용 디스크예요',
    ENOTDIR: '폴더가 있어야 할 자리에 파일이 있어요',
    EISDIR: '파일이 있어야 할 자리에 폴더가 있어요',
    ELOOP: '링크가 자기 자신을 가리켜요',
  },
  fileErrorRemedies: {
    EACCES: '그 경로와 상위 폴더에 읽기·쓰기 권한을 준 뒤 다시 시도해 주세요.',
    EROFS: '디스크에 쓸 수 있게 바꾼 뒤 다시 시도해 주세요.',
    ENOTDIR: '그 파일을 옮긴 뒤 다시 시도해 주세요.',
    EISDIR: '그 폴더를 옮긴 뒤 다시 시도해 주세요.',
    ELOOP: '그 링크를 지운 뒤 다시 시도해 주세요.',
  },
  files: {
    notText: 'UTF-8로 저장된 파일이 아니에요',
    notFile: '파일이 아니에요',
    tooLarge: '{megabytes}MB가 넘어요',
  },
  json: {
    syntax:
      '{line}행 {column}열{code, select, CommaExpected { 앞에 쉼표가 빠졌어요} ColonExpected { 앞에 콜론이 빠졌어요} CloseBraceExpected {에 닫는 중괄호가 빠졌어요} CloseBracketExpected {에 닫는 대괄호가 빠졌어요} UnexpectedEndOfString { 뒤에 닫는 따옴표가 빠졌어요} ValueExpected {에 값이 빠졌어요} InvalidEscapeCharacter {의 백슬래시는 두 번 써야 해요} InvalidSymbol {에 큰따옴표가 빠졌어요} InvalidCommentToken {에는 주석을 쓸 수 없어요} other {의 JSON 형식이 맞지 않아요}}',
    notObject: 'JSON 객체가 들어 있지 않아요',
    tooDeep: '너무 깊게 중첩되어 있어요',
  },
  requirement: {
    apiKey: '띄어쓰기나 한글이 없는 API 키가',
    hotkey: 'Ctrl+Alt+Y처럼 Ctrl, Alt, Command에 글자, 숫자, F 키를 더한 조합이',
    sipAddress: 'sip.example.com이나 sip.example.com:5060 같은 주소가',
    sipAuthName: '띄어쓰기와 따옴표가 없는 이름이',
    sipUsername: '띄어쓰기 없는 @ 앞부분이',
  },
  schemaIssues: {
    mismatch: '{value} 대신 {requirement} 필요해요',
    unquoted: '{requirement} 필요해요',
    missing: '{requirement} 필요한데 값이 없어요',
    unknownKeys: '알 수 없는 항목이 있어요: {keys}',
    invalid: '{value} 값을 쓸 수 없어요',
    emptyValue: '빈 값',
    listValue: '목록',
    objectValue: '객체',
    secretValue: '지금 들어 있는',
    alternatives: '{others}, {last} 중 하나가',
    literal: '{value} 값이',
    type: '{type, select, string {따옴표로 감싼 글자가} number {숫자가} int {정수가} boolean {true나 false가} array {목록이} tuple {목록이} object {객체가} record {객체가} null {빈 값이} undefined {빈 값이} other {다른 종류의 값이}}',
    format:
      '{format, select, url {웹 주소가} email {이메일 주소가} uuid {UUID가} guid {UUID가} date {2027-01-31 같은 날짜가} datetime {2027-01-31T09:00:00 같은 날짜와 시각이} other {다른 형식의 글자가}}',
    multiple: '{divisor, number}의 배수가',
    bound: '{limit, number}{relation, select, min { 이상의} max { 이하의} above {보다 큰} other {보다 작은}} 수가',
    size: '{limit, number}{origin, select, string {자} other {개}}{relation, select, min { 이상이 필요한데} max {까지만 쓸 수 있는데} other {만 쓸 수 있는데}} 지금은 {size, number}{origin, select, string {자} other {개}}예요',
  },
  store: {
    unreadable: '{path} 파일을 읽을 수 없어요({cause}). 파일은 그대로 두었으니 고치거나 다른 곳으로 옮겨 주세요.',
    sizeLimitExceeded: '{path} 파일은 {megabytes}MB를 넘을 수 없어서 저장하지 못했어요.',
    newerVersion: '{path} 파일은 더 새로운 보리가 저장했어요(형식 {version}). 보리를 업데이트해 주세요.',
  },
}
