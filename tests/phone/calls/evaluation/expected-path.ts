import type { PracticeFlow } from '../../../../src/phone/practice/flow.ts'

/** Returns the names of the steps that a call can reach by timeouts and by pressing a prefix of `keys`. */
export function listReachableSteps(flow: PracticeFlow, keys: string) {
  const positions = new Map([[`${flow.start} 0`, { name: flow.start, keyIndex: 0 }]])
  const addPosition = (name: string, keyIndex: number) => positions.set(`${name} ${keyIndex}`, { name, keyIndex })
  for (const { name, keyIndex } of positions.values()) {
    const step = flow.steps[name]
    if (step.timeout) addPosition(step.timeout, keyIndex)
    for (const [sequence, next] of Object.entries(step.keys ?? {}))
      if (keys.startsWith(sequence, keyIndex)) addPosition(next, keyIndex + sequence.length)
  }
  return new Set(positions.values().map(({ name }) => name))
}

/** Silences the final steps that only keys other than `expectedKeys` reach, so that they need no speech synthesis. */
export function silenceUnexpectedEndings(flow: PracticeFlow, expectedKeys: string): PracticeFlow {
  const reachableSteps = listReachableSteps(flow, expectedKeys)
  const steps = Object.entries(flow.steps).map(([name, step]) => [
    name,
    step.end && !reachableSteps.has(name) ? { ...step, say: '' } : step,
  ])
  return { ...flow, steps: Object.fromEntries(steps) }
}
