import { promisify } from 'node:util'
import type { Client, Shape } from 'x11'

export const PROPERTY_CHANGE_MASK = 0x400000

export interface X11Connection {
  client: Client
  root: number
  shape: Shape
}

export async function connectToX11(): Promise<X11Connection> {
  const { createClient } = require('x11') as typeof import('x11')
  const { client, screen } = await new Promise<import('x11').Display>((resolve, reject) => {
    createClient((error, display) => (error ? reject(error) : resolve(display))).on('error', reject)
  })
  return { client, root: screen[0].root, shape: await promisify(client.require).call(client, 'shape') }
}

export const getAtom = (client: Client, name: string): Promise<number> =>
  promisify(client.InternAtom).call(client, false, name)

export async function getProperty(client: Client, window: number, name: string): Promise<Buffer> {
  return (await promisify(client.GetProperty).call(client, 0, window, await getAtom(client, name), 0, 0, 256)).data
}

/** Reads a property of 32-bit ids, such as windows or atoms. */
export async function getPropertyIds(client: Client, window: number, name: string): Promise<number[]> {
  const data = await getProperty(client, window, name)
  return Array.from({ length: data.length / 4 }, (_, index) => data.readUInt32LE(index * 4))
}
