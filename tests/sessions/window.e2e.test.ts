import { afterAll, expect, test } from 'vitest'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { isHookListenerReady, sendHook } from './hook-command.ts'
import { createLineFactory, writeSession } from './lines.ts'

const sandbox = await createSandbox()
afterAll(() => sandbox.close())

test.runIf(process.platform === 'linux')(
  'sessions show by the pet and on their page, and lead to their terminals',
  async () => {
    const desktop = await startDesktop(sandbox)
    const { display } = desktop
    const { claudeConfig } = sandbox.paths
    const bubbles = await desktop.getPage('bubbles')
    await waitUntil('the listener', () => isHookListenerReady(sandbox))

    // An X11 window whose _NET_WM_PID is the session's pid acts as its terminal.
    const { pid } = display.start('xmessage', ['-title', 'a terminal', '-geometry', '+20+20', 'terminal'])
    const terminal = await waitUntil('its window', () =>
      display.xdotool('search', '--onlyvisible', '--name', 'a terminal').catch(() => ''),
    )
    await display.run('xprop', '-id', terminal, '-f', '_NET_WM_PID', '32c', '-set', '_NET_WM_PID', pid!)
    const shop = createLineFactory('shop', { gitBranch: 'fix/cart' })
    const title = '<img src=x> 장바구니'
    const entry = { pid: pid!, cwd: '/work/shop', startedAt: 1 }
    const lines = [shop.title(title), shop.prompt('go'), shop.toolUse('t1', 'Bash', { command: 'npm test' })]
    writeSession(claudeConfig, 'shop', lines, { ...entry, status: 'busy' })
    const blog = createLineFactory('blog', { cwd: '/work/my blog' })
    writeSession(claudeConfig, 'blog', [blog.prompt('Write a post'), blog.reply('Posted')])

    const cards = bubbles.getByRole('region', { name: 'Sessions' })
    const card = cards.getByRole('button', { name: /^Claude Code shop/ })
    await card.waitFor()
    expect((await card.innerText()).replace(/\s+/g, ' ').trim()).toMatch(/^CC shop <img src=x> 장바구니 Working/)

    const panel = await desktop.openPanel('Sessions')
    await panel.getByRole('button', { name: /Run a command npm test .*fix\/cart Context 50K tokens/ }).waitFor()
    await panel.getByRole('button', { name: /Write a post/ }).press('Enter')
    await panel.getByRole('button', { name: "Copy cd '/work/my blog' && claude --resume blog" }).waitFor()
    await panel.getByRole('button', { name: 'All sessions' }).click()
    await panel.getByRole('main').getByRole('button', { name: 'Connect' }).click()
    const reload = panel.getByRole('button', { name: 'Copy /reload-plugins' })
    await reload.waitFor()
    expect(await getAccessibilityViolations(panel)).toEqual([])
    expect(await getAccessibilityViolations(bubbles)).toEqual([])

    const context_window = { context_window_size: 200_000 }
    const request = { session_id: 'shop', tool_name: 'Bash', tool_input: { command: 'npm test' }, context_window }
    const hookResult = sendHook(sandbox, 'PermissionRequest', request, pid)
    await panel.getByText('Context 25%').waitFor()
    await reload.waitFor({ state: 'detached' })
    await bubbles.getByRole('button', { name: 'Allow', exact: true }).click()
    expect(JSON.parse((await hookResult).stdout).hookSpecificOutput.decision.behavior).toBe('allow')

    writeSession(claudeConfig, 'shop', [shop.toolResult('t1'), shop.reply('All pass')], { ...entry, status: 'idle' })
    await cards.getByRole('img', { name: 'Unread' }).waitFor()
    await display.xdotool('windowminimize', '--sync', terminal)
    await cards.getByRole('button', { name: /^Go to the terminal of/ }).click()
    await expect.poll(() => display.xdotool('getactivewindow').catch(() => '')).toBe(terminal)
    await cards.waitFor({ state: 'detached' })

    writeSession(claudeConfig, 'shop', [shop.prompt('more')], { ...entry, status: 'busy' })

    // A turn that ends while its terminal has the focus is not marked unread.
    await card.waitFor()
    await display.run('xprop', '-id', terminal, '-f', '_NET_WM_NAME', '8u', '-set', '_NET_WM_NAME', `✳ ${title}`)
    writeSession(claudeConfig, 'shop', [shop.reply('Seen')], { ...entry, status: 'idle' })
    await cards.waitFor({ state: 'detached' })

    // Looking at the terminal clears the unread mark.
    await display.xdotool('windowminimize', '--sync', terminal)
    writeSession(claudeConfig, 'shop', [shop.prompt('again')], { ...entry, status: 'busy' })
    await card.waitFor()
    writeSession(claudeConfig, 'shop', [shop.reply('Unseen')], { ...entry, status: 'idle' })
    await cards.getByRole('img', { name: 'Unread' }).waitFor()
    await display.xdotool('windowactivate', terminal)
    await cards.waitFor({ state: 'detached' })

    writeSession(claudeConfig, 'blog', [blog.prompt('Write another')])
    await cards.getByRole('button', { name: 'Dismiss Write a post' }).click()
    await cards.waitFor({ state: 'detached' })
    expect(await panel.getByRole('img', { name: 'Unread' }).count()).toBe(0)
  },
)
