import { adsCatalog } from './ads.ts'
import { agentsCatalog } from './agents.ts'
import { androidCatalog } from './android.ts'
import { attachmentsCatalog } from './attachments.ts'
import { captureCatalog } from './capture.ts'
import { chatCatalog } from './chat.ts'
import { commandDescriptionsCatalog } from './command-descriptions.ts'
import { commonCatalog } from './common.ts'
import { connectorsCatalog } from './connectors.ts'
import { desktopCatalog } from './desktop.ts'
import { doctorCatalog } from './doctor.ts'
import { historyCatalog } from './history.ts'
import { hostCatalog } from './host.ts'
import { linesCatalog } from './lines.ts'
import { meetingCatalog } from './meeting.ts'
import { permissionsCatalog } from './permissions.ts'
import { petCatalog } from './pet.ts'
import { phoneCatalog } from './phone.ts'
import { quickAskCatalog } from './quick-ask.ts'
import { scheduleCatalog } from './schedule.ts'
import { selfTestCatalog } from './self-test.ts'
import { sessionsCatalog } from './sessions.ts'
import { settingsCatalog } from './settings.ts'
import { sshCatalog } from './ssh.ts'
import { storageCatalog } from './storage.ts'
import { terminalCatalog } from './terminal.ts'
import { toolsCatalog } from './tools.ts'
import { usageCatalog } from './usage.ts'
import { vaultCatalog } from './vault.ts'
import { voiceCatalog } from './voice.ts'
import { welcomeCatalog } from './welcome.ts'

export const catalog = {
  ads: adsCatalog,
  agents: agentsCatalog,
  android: androidCatalog,
  attachments: attachmentsCatalog,
  capture: captureCatalog,
  chat: chatCatalog,
  commandDescriptions: commandDescriptionsCatalog,
  common: commonCatalog,
  connectors: connectorsCatalog,
  desktop: desktopCatalog,
  doctor: doctorCatalog,
  history: historyCatalog,
  host: hostCatalog,
  lines: linesCatalog,
  meeting: meetingCatalog,
  permissions: permissionsCatalog,
  pet: petCatalog,
  phone: phoneCatalog,
  quickAsk: quickAskCatalog,
  schedule: scheduleCatalog,
  selfTest: selfTestCatalog,
  sessions: sessionsCatalog,
  settings: settingsCatalog,
  ssh: sshCatalog,
  storage: storageCatalog,
  terminal: terminalCatalog,
  tools: toolsCatalog,
  usage: usageCatalog,
  vault: vaultCatalog,
  voice: voiceCatalog,
  welcome: welcomeCatalog,
}
