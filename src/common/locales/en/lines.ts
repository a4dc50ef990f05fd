export const linesCatalog = {
  calibration: {
    title: 'Keypad',
    automatic: 'Bori finds it by itself. Calibrate only if it says that it cannot.',
    calibrated: 'Calibrated. Do it again if macOS changes the call panel.',
    calibrate: 'Calibrate',
    reset: 'Reset',
    step: 'Step {step} of 3',
    toggle:
      'Place any call from this Mac, to your voicemail for instance. Press Point, then rest the pointer on the button that opens the keypad.',
    one: 'Open the keypad. Press Point, then rest the pointer on the 1.',
    pound: 'Press Point, then rest the pointer on the #.',
    point: 'Point',
    hold: 'Hold it there… {seconds}',
    skip: 'No such button',
    saved: 'Calibrated. You can end the call.',
  },
  general: {
    crashed: 'The phone line stopped unexpectedly. Check that the call has ended, and try again.',
  },
  iphonePage: {
    remaining: '{count, plural, one {# thing} other {# things}} left before Bori can call.',
    callPending: 'The call starts by itself when they are done.',
    ready: 'Ready to call from your own number.',
    notNow: 'Not now',
    checkAgain: 'Check again',
    open: 'Open',
    openNamed: 'Open: {name}',
    done: 'Done',
    needed: 'Needed',
  },
  lineDescriptions: {
    mac: 'your iPhone, through this Mac',
    sip: 'your SIP account',
    practice: 'the practice line (nothing is dialled)',
    qr: 'your own phone, by QR code',
  },
  lineLabels: {
    mac: 'Your iPhone',
    sip: 'SIP account',
  },
  lineSettings: {
    use: 'Place calls with',
    auto: 'Automatic',
    off: 'QR code only',
    currentLine: 'Now: {line}',
    noLine: 'Now: a QR code to dial yourself',
    iphoneHint: 'Calls from your own number, through this Mac.',
    setUp: 'Set up',
  },
  mac: {
    notAMac: 'Calling through an iPhone needs a Mac.',
    useSip: 'Use a SIP account, or dial from your phone by QR code.',
    notReady: 'This Mac is not ready to call. {fixes}',
    waiting: 'Waiting for the iPhone checklist.',
    calibrationNotStarted: 'Calibration has not begun. Start it again.',
  },
  page: {
    title: 'Call with your iPhone',
  },
  phoneMac: {
    toolFailed: '{tool} failed ({cause}). Open the iPhone checklist in Settings to see what is missing.',
    noAccessibility: 'macOS does not let Bori click. Allow it under Privacy & Security → Accessibility.',
    locked: 'The screen is locked. Calls go on when you unlock it.',
    cannotMute:
      'This microphone cannot be muted, so the line would hear your room. Choose another under Sound → Input.',
    noCallButton:
      'The green call button did not appear, so nothing was clicked. Check that your iPhone is near, and that nothing covers the top right of the main display.',
    dropped: 'The call dropped at once. Quit iPhone Mirroring, and keep your iPhone near and on the same Wi-Fi.',
    silentCall:
      'The call ended before any sound arrived. Quit iPhone Mirroring, and check that Bori may record system audio.',
    noKeypad:
      'The keypad was not found on the call panel, so nothing was clicked. Show Bori where it is: Settings → Phone line → Your iPhone → Calibrate.',
    callStillActive:
      'Bori could not press the red button, and closed the calling app instead. Check on your iPhone that the call has ended.',
    otherAudio: 'Another app is playing sound that Bori cannot tell from the call. Stop it and try again.',
    noTap: 'Bori cannot listen to the call. Allow it under Privacy & Security → Screen & System Audio Recording.',
    noAudio:
      'macOS gave Bori only silence. Allow it under Privacy & Security → Screen & System Audio Recording → System Audio Recording Only, and start Bori again.',
    noAudioDespitePermission:
      'macOS allows the recording, but gave Bori only silence. Start Bori again, and choose the Mac’s own speakers under Sound → Output.',
    recorderUnsupported:
      'If it stays silent, Bori’s recorder, audiotee, may not work on this macOS. Replace it as "Phone lines" in the manual describes, or use a SIP account.',
    noPanel:
      'No call panel has appeared near the pointer. Begin calibrating first, then place the call, and keep its panel at the top right of the main display.',
    noControlAtPointer: 'There is nothing under the pointer. Hold it on the middle of the button and try again.',
    invalidKeypad: 'Those two places do not make a keypad: # must be below and to the right of 1. Try again.',
  },
  phoneSip: {
    invalidAddress: '"{address}" is not a SIP address. Check the server and user name in Settings.',
    unreachable:
      'The SIP server {server} cannot be reached ({cause}). Check its address, the transport and your network.',
    noReply: 'no reply',
    accountRejected: 'The SIP server refused this account ({status}). Check the user name and password in Settings.',
    forbidden:
      'The SIP provider does not allow this call ({status}). Check the password, your credit, and that the account may call toll-free numbers.',
    unknownNumber:
      'The SIP provider does not know this number ({status}). It may be out of service, or the provider may want international format.',
    noCodec:
      'The SIP provider and Bori found no common audio format. Allow G.711 on the account, and check that "Encrypt audio" matches what the provider expects.',
    redirected: 'The SIP server sent the call elsewhere ({status}). Bori dials only the number you agreed to.',
    failed: 'The SIP server reported an error ({status}). Try again later.',
    noAudio:
      'No sound came from the SIP provider. Let Bori receive UDP in your firewall, and turn off "SIP ALG" in your router.',
  },
  settings: {
    title: 'Phone line',
  },
  sip: {
    noAccount: 'No SIP account is set up.',
    addAccount: 'Enter its server and user name under Settings → Phone line.',
    noPassword: '{account}, with no password.',
    invalidPasswordFile:
      '{path} cannot be read. Bori has left it as it is: move it away, then enter the password again.',
  },
  sipForm: {
    notSetUp: 'Any internet phone account. Not set up.',
    server: 'Server',
    username: 'User name',
    password: 'Password',
    saved: 'Saved. Type to replace it.',
    removePassword: 'Remove password',
    verify: 'Check account',
    verified: 'Signed in, and out again. No call was placed.',
    reachable: 'The server answers. The password is first used in a call.',
    callerId: 'Shows my mobile number',
    callerIdHint: 'Only if people you call from this account see it. Otherwise the wrong number is opted out.',
    advanced: 'More options',
    transport: 'Transport',
    register: 'Register before calling',
    srtp: 'Encrypt audio',
    srtpHint: 'SRTP. Use it with TLS.',
    international: 'Dial in international format',
    internationalHint: '+82 80… in place of 080…',
    authName: 'Sign-in name',
    proxy: 'Outbound proxy',
    optional: 'If your provider names one',
  },
  stepDescriptions: {
    system: 'Earlier versions cannot hear a call.',
    cliclick: 'A small tool that clicks the keypad.',
    accessibility: 'Lets Bori click the call panel.',
    screen: 'Lets Bori find the buttons. No picture is kept.',
    audio: 'Lets Bori hear the line, during a call only.',
    microphone: 'The line does not hear your room.',
    calling: 'Your iPhone places the call. It needs Calls on Other Devices, and the same Wi-Fi and Apple Account.',
    mirroring: 'Calls drop at once while it is open.',
    speech: 'Understands what the line says.',
  },
  stepFixes: {
    system: 'Update macOS, or use a SIP account.',
    cliclick: 'Run "brew install cliclick" in Terminal.',
    accessibility: 'Under Privacy & Security → Accessibility, allow Bori, or the terminal that started it.',
    screen: 'Under Privacy & Security → Screen & System Audio Recording, allow Bori, or the terminal that started it.',
    audio:
      'Under Privacy & Security → Screen & System Audio Recording, add Bori, or the terminal that started it, to System Audio Recording Only.',
    calling: 'In the settings of FaceTime, turn on Calls from iPhone.',
    mirroring: 'Quit iPhone Mirroring.',
    speech: 'Download a speech model in Settings, or run "bori setup audio".',
  },
  stepNames: {
    system: 'macOS 14.2 or later',
    cliclick: 'cliclick',
    accessibility: 'Accessibility',
    screen: 'Screen Recording',
    audio: 'System Audio Recording',
    microphone: 'Microphone muting',
    calling: 'Calls from iPhone',
    mirroring: 'iPhone Mirroring off',
    speech: 'Speech model',
  },
}
