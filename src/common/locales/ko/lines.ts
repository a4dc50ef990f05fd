import type { Translation } from '../catalog.ts'

export const linesCatalog: Translation['lines'] = {
  calibration: {
    title: '키패드',
    automatic: '보리가 알아서 찾아요. 못 찾겠다고 할 때만 위치를 맞춰 주세요.',
    calibrated: '위치를 맞춰 두었어요. 통화 창 모양이 바뀌면 다시 해 주세요.',
    calibrate: '위치 맞추기',
    reset: '초기화',
    step: '{step}/3단계',
    toggle:
      '이 Mac에서 음성사서함처럼 아무 곳에나 전화를 거세요. "가리키기"를 누른 뒤, 키패드를 여는 버튼 위에 포인터를 올려 두세요.',
    one: '키패드를 여세요. "가리키기"를 누른 뒤 1 위에 포인터를 올려 두세요.',
    pound: '"가리키기"를 누른 뒤 # 위에 포인터를 올려 두세요.',
    point: '가리키기',
    hold: '그대로 두세요… {seconds}',
    skip: '그런 버튼이 없어요',
    saved: '위치를 맞췄어요. 전화를 끊어도 돼요.',
  },
  general: {
    crashed: '전화 회선이 갑자기 멈췄어요. 통화가 끝났는지 확인하고 다시 시도해 주세요.',
  },
  iphonePage: {
    remaining: '{count}가지만 더 준비하면 걸 수 있어요.',
    callPending: '준비가 끝나면 알아서 전화를 걸어요.',
    ready: '내 번호로 전화를 걸 준비가 됐어요.',
    notNow: '나중에',
    checkAgain: '다시 확인',
    open: '열기',
    openNamed: '열기: {name}',
    done: '완료',
    needed: '필요함',
  },
  lineDescriptions: {
    mac: '이 Mac에 연결된 iPhone',
    sip: 'SIP 계정',
    practice: '연습 회선(실제로 걸지 않아요)',
    qr: '내 휴대전화(QR 코드)',
  },
  lineLabels: {
    mac: '내 iPhone',
    sip: 'SIP 계정',
  },
  lineSettings: {
    use: '전화 거는 방법',
    auto: '자동',
    off: 'QR 코드만',
    currentLine: '지금은 {line}',
    noLine: '지금은 QR 코드로 직접 걸어요',
    iphoneHint: '이 Mac을 거쳐 내 번호로 걸어요.',
    setUp: '준비하기',
  },
  mac: {
    notAMac: 'iPhone으로 걸려면 Mac이 필요해요.',
    useSip: 'SIP 계정을 쓰거나, QR 코드로 휴대폰에서 직접 걸어 주세요.',
    notReady: '이 Mac은 아직 전화를 걸 준비가 안 됐어요. {fixes}',
    waiting: 'iPhone 준비 목록이 끝나기를 기다리고 있어요.',
    calibrationNotStarted: '위치 맞추기가 시작되지 않았어요. 처음부터 다시 해 주세요.',
  },
  page: {
    title: 'iPhone으로 전화 걸기',
  },
  phoneMac: {
    toolFailed: '{tool} 실행에 실패했어요({cause}). 설정의 iPhone 준비 목록에서 빠진 항목을 확인해 주세요.',
    noAccessibility: 'macOS가 보리의 클릭을 막고 있어요. 개인정보 보호 및 보안 → 손쉬운 사용에서 허용해 주세요.',
    locked: '화면이 잠겨 있어요. 잠금을 풀면 이어서 걸게요.',
    cannotMute:
      '이 마이크는 음소거할 수 없어서 주변 소리가 상대에게 들려요. 사운드 → 입력에서 다른 마이크를 골라 주세요.',
    noCallButton:
      '초록색 통화 버튼이 나타나지 않아 아무것도 누르지 않았어요. iPhone이 가까이 있는지, 주 화면 오른쪽 위를 가리는 창은 없는지 확인해 주세요.',
    dropped: '통화가 바로 끊겼어요. iPhone 미러링을 종료하고, iPhone을 같은 Wi-Fi에 연결해 가까이 두세요.',
    silentCall:
      '아무 소리도 들리기 전에 통화가 끝났어요. iPhone 미러링을 종료하고, 보리의 시스템 오디오 녹음 권한을 확인해 주세요.',
    noKeypad:
      '통화 창에서 키패드를 찾지 못해 아무것도 누르지 않았어요. 설정 → 전화 회선 → 내 iPhone → 위치 맞추기에서 알려 주세요.',
    callStillActive: '빨간 종료 버튼을 누르지 못해 통화 앱을 닫았어요. iPhone에서 통화가 끝났는지 확인해 주세요.',
    otherAudio: '다른 앱의 소리를 통화 소리와 구분할 수 없어요. 그 소리를 끄고 다시 시도해 주세요.',
    noTap: '통화 소리를 들을 수 없어요. 개인정보 보호 및 보안 → 화면 및 시스템 오디오 녹음에서 허용해 주세요.',
    noAudio:
      'macOS에서 무음만 들어왔어요. 개인정보 보호 및 보안 → 화면 및 시스템 오디오 녹음 → 시스템 오디오 녹음만에서 허용한 뒤 보리를 다시 시작해 주세요.',
    noAudioDespitePermission:
      '녹음 권한은 있는데 macOS에서 무음만 들어왔어요. 보리를 다시 시작하고, 사운드 → 출력에서 Mac 내장 스피커를 골라 주세요.',
    recorderUnsupported:
      '그래도 무음이면 보리의 녹음 도구(audiotee)가 이 macOS와 맞지 않을 수 있어요. 설명서의 "Phone lines"에 나온 대로 바꾸거나 SIP 계정을 써 주세요.',
    noPanel:
      '포인터 근처에 새로 나타난 통화 창이 없어요. 위치 맞추기를 먼저 시작한 다음 전화를 걸고, 통화 창은 주 화면 오른쪽 위에 두세요.',
    noControlAtPointer: '포인터 아래에 아무것도 없어요. 버튼 한가운데에 올려 두고 다시 시도해 주세요.',
    invalidKeypad: '두 위치가 키패드 모양이 아니에요. #은 1의 오른쪽 아래에 있어야 해요. 다시 시도해 주세요.',
  },
  phoneSip: {
    invalidAddress: '"{address}"은(는) SIP 주소가 아니에요. 설정에서 서버와 사용자 이름을 확인해 주세요.',
    unreachable: 'SIP 서버 {server}에 연결할 수 없어요({cause}). 서버 주소와 전송 방식, 네트워크를 확인해 주세요.',
    noReply: '응답 없음',
    accountRejected: 'SIP 서버가 계정을 거부했어요({status}). 설정에서 사용자 이름과 비밀번호를 확인해 주세요.',
    forbidden:
      'SIP 사업자가 이 통화를 허용하지 않았어요({status}). 비밀번호와 잔액, 무료 번호로 걸 수 있는 계정인지 확인해 주세요.',
    unknownNumber: 'SIP 사업자가 모르는 번호예요({status}). 없는 번호이거나, 국제 형식으로 걸어야 할 수 있어요.',
    noCodec:
      'SIP 사업자와 맞는 음성 형식이 없어요. 계정에서 G.711을 허용하고, "음성 암호화" 설정이 사업자와 맞는지 확인해 주세요.',
    redirected: 'SIP 서버가 통화를 다른 곳으로 돌렸어요({status}). 보리는 허락받은 번호에만 걸어요.',
    failed: 'SIP 서버에서 오류가 났어요({status}). 잠시 뒤에 다시 시도해 주세요.',
    noAudio:
      'SIP 사업자에게서 소리가 오지 않았어요. 방화벽에서 보리의 UDP 수신을 허용하고, 공유기의 "SIP ALG"를 꺼 주세요.',
  },
  settings: {
    title: '전화 회선',
  },
  sip: {
    noAccount: 'SIP 계정이 설정되어 있지 않아요.',
    addAccount: '설정 → 전화 회선에서 서버와 사용자 이름을 입력해 주세요.',
    noPassword: '{account}, 비밀번호 없음',
    invalidPasswordFile:
      '{path} 파일을 읽을 수 없어요. 파일은 그대로 두었으니 다른 곳으로 옮긴 뒤 비밀번호를 다시 입력해 주세요.',
  },
  sipForm: {
    notSetUp: '인터넷 전화 계정을 쓸 수 있어요. 아직 설정 전이에요.',
    server: '서버',
    username: '사용자 이름',
    password: '비밀번호',
    saved: '저장됨 · 바꾸려면 입력하세요',
    removePassword: '비밀번호 지우기',
    verify: '계정 확인',
    verified: '로그인에 성공했어요. 전화는 걸지 않았어요.',
    reachable: '서버가 응답해요. 비밀번호는 통화할 때 확인돼요.',
    callerId: '내 휴대폰 번호로 표시됨',
    callerIdHint: '이 계정으로 걸 때 상대에게 내 번호가 뜨는 경우에만 켜세요. 아니면 다른 번호가 수신거부돼요.',
    advanced: '고급 설정',
    transport: '전송 방식',
    register: '걸기 전에 등록',
    srtp: '음성 암호화',
    srtpHint: 'SRTP를 써요. TLS와 함께 켜세요.',
    international: '국제 형식으로 걸기',
    internationalHint: '080… 대신 +82 80…',
    authName: '인증 이름',
    proxy: '아웃바운드 프록시',
    optional: '사업자가 알려 준 경우에만',
  },
  stepDescriptions: {
    system: '이전 버전에서는 통화 소리를 들을 수 없어요.',
    cliclick: '키패드를 눌러 주는 작은 도구예요.',
    accessibility: '통화 창을 누르는 데 필요해요.',
    screen: '버튼을 찾는 데 필요해요. 화면은 저장하지 않아요.',
    audio: '통화 중에만 안내 음성을 들어요.',
    microphone: '주변 소리가 상대에게 들리지 않게 해요.',
    calling: '전화는 iPhone이 걸어요. iPhone에서 "다른 기기에서의 통화"를 켜고, 같은 Wi-Fi와 Apple 계정을 써야 해요.',
    mirroring: '켜져 있으면 통화가 바로 끊겨요.',
    speech: '안내 음성을 알아듣는 데 필요해요.',
  },
  stepFixes: {
    system: 'macOS를 업데이트하거나 SIP 계정을 써 주세요.',
    cliclick: '터미널에서 "brew install cliclick"을 실행해 주세요.',
    accessibility: '개인정보 보호 및 보안 → 손쉬운 사용에서 보리(또는 보리를 실행한 터미널)를 허용해 주세요.',
    screen: '개인정보 보호 및 보안 → 화면 및 시스템 오디오 녹음에서 보리(또는 보리를 실행한 터미널)를 허용해 주세요.',
    audio:
      '개인정보 보호 및 보안 → 화면 및 시스템 오디오 녹음의 "시스템 오디오 녹음만"에 보리(또는 보리를 실행한 터미널)를 추가해 주세요.',
    calling: 'FaceTime 설정에서 "iPhone 통화"를 켜 주세요.',
    mirroring: 'iPhone 미러링을 종료해 주세요.',
    speech: '설정에서 음성 인식 모델을 내려받거나 "bori setup audio"를 실행해 주세요.',
  },
  stepNames: {
    system: 'macOS 14.2 이상',
    cliclick: 'cliclick',
    accessibility: '손쉬운 사용',
    screen: '화면 기록',
    audio: '시스템 오디오 녹음',
    microphone: '마이크 음소거',
    calling: 'iPhone 통화',
    mirroring: 'iPhone 미러링 끄기',
    speech: '음성 인식 모델',
  },
}
