import { setTimeout as sleep } from 'node:timers/promises'
import { getMessages } from '../../common/localization.ts'
import { stopChild } from '../../platform/child-process.ts'
import type { MacSetupCheck, MacSetupStep } from '../../protocol/mac-line.ts'
import { messages as macMessages } from './messages.ts'
import type { MacTools } from './tools.ts'

const stepNames = getMessages('lines', 'stepNames')

const stepDescriptions = getMessages('lines', 'stepDescriptions')

const stepFixes = getMessages('lines', 'stepFixes')

const PRIVACY_PANE_URL = 'x-apple.systempreferences:com.apple.preference.security?Privacy_'

/** The arguments to `open` that show the settings pane or app for each step. */
const FIX_OPEN_ARGS: Partial<Record<MacSetupStep, string[]>> = {
  system: ['x-apple.systempreferences:com.apple.preferences.softwareupdate'],
  cliclick: ['-a', 'Terminal'],
  accessibility: [`${PRIVACY_PANE_URL}Accessibility`],
  screen: [`${PRIVACY_PANE_URL}ScreenCapture`],
  audio: [`${PRIVACY_PANE_URL}AudioCapture`],
  calling: ['-a', 'FaceTime'],
  mirroring: ['-a', 'iPhone Mirroring'],
}

export interface MacCapabilities {
  canTranscribe: boolean
  /** Whether the Mute button is calibrated. */
  canMute: boolean
}

/** Checks every requirement for calling through the iPhone, without capturing the screen or audio. */
export async function runMacChecks(
  tools: MacTools,
  { canTranscribe, canMute }: MacCapabilities,
): Promise<MacSetupCheck[]> {
  const probe = tools.probeSystem()
  const results: Record<MacSetupStep, Promise<boolean>> = {
    system: tools.isVersionAtLeast('14.2'),
    cliclick: Promise.resolve(tools.hasProgram('cliclick')),
    accessibility: tools.getPointerPosition().then(() => true),
    screen: probe.then(({ screen }) => screen),
    // `audio` is null if macOS does not report the permission; a call then detects it from the audio level.
    audio: probe.then(({ audio }) => audio !== false),
    microphone: Promise.resolve(canMute),
    calling: tools.isCallingDisabled().then((isDisabled) => !isDisabled),
    mirroring: tools.listProcesses().then((processes) => !processes.some(({ name }) => name === 'iPhone Mirroring')),
    speech: Promise.resolve(canTranscribe),
  }
  const checks = (Object.keys(results) as MacSetupStep[]).map(async (step): Promise<MacSetupCheck> => {
    const ok = await results[step].catch(() => false)
    return { step, name: stepNames[step](), ok, detail: stepDescriptions[step](), fix: ok ? '' : stepFixes[step]() }
  })
  return Promise.all(checks)
}

/**
 * Returns the troubleshooting message for a silent call. The causes are indistinguishable, so it lists all that are not
 * excluded.
 */
export async function getNoAudioHint(tools: MacTools): Promise<string> {
  const [{ audio }, isMacOs26OrLater] = await Promise.all([tools.probeSystem(), tools.isVersionAtLeast('26')])
  const hint = audio ? macMessages.noAudioDespitePermission() : macMessages.noAudio()
  return isMacOs26OrLater ? `${hint} ${macMessages.recorderUnsupported()}` : hint
}

/** Opens the settings pane or app in which the user can fix `step`. */
export async function showFix(tools: MacTools, step: MacSetupStep): Promise<void> {
  const openArgs = FIX_OPEN_ARGS[step]
  if (openArgs) await tools.open(...openArgs)
  // macOS lists an app in these two panes only after its first capture attempt. The captured data is discarded.
  if (step === 'screen') await tools.captureScreenshot({ x: 0, y: 0, width: 1, height: 1 }).catch(() => {})
  if (step !== 'audio') return
  const tap = tools.startTap([]).on('error', () => {})
  tap.stdout?.resume()
  await sleep(1000)
  await stopChild(tap)
}
