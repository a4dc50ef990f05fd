import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { build, parse } from 'plist'
import { COPYRIGHT_NOTICE, writeLauncherScript } from './finalize.ts'
import { notarizeMacApp, signMacApp } from './sign-mac.ts'

const USAGE_DESCRIPTIONS = {
  NSMicrophoneUsageDescription: [
    'Bori listens while you hold the talk button.',
    '말하기 버튼을 누르는 동안 보리가 들어요.',
  ],
  NSAudioCaptureUsageDescription: [
    'Bori listens to an opt-out call while it makes it.',
    '수신거부 전화를 거는 동안 보리가 통화 소리를 들어요.',
  ],
  NSAppleEventsUsageDescription: [
    'Bori brings a session’s terminal tab to the front.',
    '세션이 열린 터미널 탭을 보리가 앞으로 가져와요.',
  ],
  NSLocalNetworkUsageDescription: [
    'Bori reaches a SIP server or a connector that you have set up on your network.',
    '네트워크에 설정해 둔 SIP 서버나 커넥터에 보리가 연결해요.',
  ],
}

/** Keys to delete: NW.js inherits Chromium's document types and URL schemes, and may set its own icon name. */
const INHERITED_PLIST_KEYS = [
  'ASWebAuthenticationSessionWebBrowserSupportCapabilities',
  'CFBundleDocumentTypes',
  'CFBundleIconName',
  'CFBundleURLTypes',
  'UTExportedTypeDeclarations',
]

const getUsageDescriptions = (isKorean: boolean): Record<string, string | undefined> =>
  Object.fromEntries(Object.entries(USAGE_DESCRIPTIONS).map(([key, text]) => [key, text[Number(isKorean)]]))

/** Rewrites Info.plist and each language's InfoPlist.strings in the bundle at `appPath` with Bori's metadata. */
export function writeBundleMetadata(appPath: string): void {
  const plistPath = join(appPath, 'Contents', 'Info.plist')
  const plist = parse(readFileSync(plistPath, 'utf8')) as Record<string, string>
  // nw-builder only logs an error from renaming the bundle, and leaves an app that cannot start.
  if (plist.CFBundleExecutable !== 'Bori') throw new Error('nw-builder did not finish renaming Bori.app.')
  for (const key of INHERITED_PLIST_KEYS) delete plist[key]
  // `LSUIElement` hides the Dock icon.
  writeFileSync(
    plistPath,
    build({ ...plist, ...getUsageDescriptions(false), NSHumanReadableCopyright: COPYRIGHT_NOTICE, LSUIElement: true }),
  )

  // InfoPlist.strings overrides Info.plist, and NW.js's copies set the app name to "nwjs".
  const resourcesDirectory = join(appPath, 'Contents', 'Resources')
  mkdirSync(join(resourcesDirectory, 'ko.lproj'), { recursive: true })
  for (const language of readdirSync(resourcesDirectory).filter((name) => name.endsWith('.lproj'))) {
    const strings = Object.entries(getUsageDescriptions(language === 'ko.lproj')).map(
      ([key, text]) => `${key} = "${text}";\n`,
    )
    writeFileSync(join(resourcesDirectory, language, 'InfoPlist.strings'), strings.join(''))
  }
}

export function finalizeMacBuild(outputDirectory: string, workDirectory: string): void {
  const appPath = join(outputDirectory, 'Bori.app')
  writeBundleMetadata(appPath)
  writeLauncherScript(join(appPath, 'Contents', 'Resources', 'bin', 'bori'), '../app.nw')
  if (process.platform !== 'darwin') return void console.error('Bori.app is not signed: signing requires macOS.')
  signMacApp(appPath, join(workDirectory, 'entitlements.plist'))
  notarizeMacApp(appPath)
}
