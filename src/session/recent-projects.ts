import { stat } from 'node:fs/promises'
import type { RecentProject } from '../protocol/projects.ts'

const MAX_PROJECT_COUNT = 30

/** Returns the most recently used directories of `candidates` that still exist, each once and newest first. */
export async function selectRecentProjects(candidates: RecentProject[]): Promise<RecentProject[]> {
  const newestFirst = candidates.toSorted((a, b) => b.activeAt - a.activeAt)
  const projects: RecentProject[] = []
  for (const [project] of Map.groupBy(newestFirst, ({ directory }) => directory.normalize()).values()) {
    if (project && (await stat(project.directory).catch(() => undefined))?.isDirectory()) projects.push(project)
    if (projects.length === MAX_PROJECT_COUNT) break
  }
  return projects
}
