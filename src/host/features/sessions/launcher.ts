import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { getProjectDirectory } from '../../../common/project-name.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { RecentProject } from '../../../protocol/projects.ts'
import type { AgentLabel } from '../../../protocol/sessions.ts'
import { getInheritedEnvironment } from '../../../session/chat/launch.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import { selectRecentProjects } from '../../../session/recent-projects.ts'
import { getAgentLabel, listVisibleSessions } from './cards.ts'

const messages = getMessages('sessions', 'launcher')

/** Starts a session of the user's in a project on this computer. */
export class SessionLauncher {
  readonly #paths: Paths
  readonly #monitor: SessionMonitor
  readonly #listPastProjects: () => Promise<RecentProject[]>

  constructor(paths: Paths, monitor: SessionMonitor, listPastProjects: () => Promise<RecentProject[]>) {
    this.#paths = paths
    this.#monitor = monitor
    this.#listPastProjects = listPastProjects
  }

  async listProjects(): Promise<{ projects: RecentProject[]; agents: AgentLabel[] }> {
    const currentProjects = listVisibleSessions(this.#monitor)
      .filter(({ host, headless, cwd }) => host === null && !headless && cwd)
      .map(({ cwd, activeAt }) => ({ directory: getProjectDirectory(cwd), activeAt }))
    return {
      projects: await selectRecentProjects([...currentProjects, ...(await this.#listPastProjects())]),
      agents: [...this.#monitor.agents].flatMap(([id, agent]) => (agent.findProgram ? getAgentLabel(id) : [])),
    }
  }

  async startSession(agentId: string, directory: string): Promise<void> {
    const program = await this.#monitor.agents.get(agentId)?.findProgram?.()
    if (!program) throw new UserError(messages.unsupportedAgent({ agent: getAgentLabel(agentId).displayName }))
    const [project] = await selectRecentProjects([{ directory, activeAt: 0 }])
    if (!project) throw new UserError(messages.missingDirectory({ directory }))
    const { openInTerminal } = await import('../../../session/open-terminal.ts')
    await openInTerminal({
      program,
      directory,
      environment: getInheritedEnvironment(),
      platform: process.platform,
      scriptDirectory: this.#paths.run,
    })
  }
}
