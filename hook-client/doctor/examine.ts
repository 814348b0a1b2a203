import { spawnSync } from 'node:child_process';
import { messageOf } from '@/core/errors';
import { AGENT_NAMES } from '@/core/protocol/agent-support';
import { syncDevice } from '@/hook-client/cli/sync';
import { daemonPid } from '@/hook-client/daemon/wake';
import { readRecord } from '@/hook-client/install/record';
import { programOf } from '@/hook-client/install/sites';
import { queueSize } from '@/hook-client/queue/size';
import { outdatedFiles } from '@/hook-client/relay/deploy';
import type { Paths } from '@/hook-client/state/paths';
import { PolicyHolder } from '@/hook-client/state/policy-holder';
import { type LoadedPolicy, loadPolicy } from '@/hook-client/state/policy-store';
import { CLIENT_VERSION } from '@/hook-client/state/version';
import { Device, isRevocation } from '@/hook-client/sync/device';
import { enrolledOrManaged } from '@/hook-client/sync/managed';
import { stateProblems } from '@/hook-client/sync/problems';
import { type Finding, fail, installCommand, ok, type Surroundings, warn, when } from './finding';
import { checkSites, clientFindings } from './health';
import { probeHook } from './probe';

export interface Section {
  title: string;
  findings: Finding[];
}

/** Older versions ignore `onFailure`, and run the call when the hook times out or cannot start. */
const FAIL_CLOSED_SINCE = '2.1.295';

function claudeVersionFindings({ env }: Surroundings): Finding[] {
  const program = programOf('claude', env);
  const output = program && spawnSync(program, ['--version'], { encoding: 'utf8', timeout: 10_000 }).stdout;
  const version = /\d+\.\d+\.\d+/.exec(output ?? '')?.[0];
  const message = `Version ${version} lets a call run when its hook times out or cannot start.`;
  return when(
    version && version.localeCompare(FAIL_CLOSED_SINCE, 'en', { numeric: true }) < 0,
    warn('agent-outdated', message, `Upgrade to ${FAIL_CLOSED_SINCE} or later.`),
  );
}

function policyFindings(paths: Paths, loaded: LoadedPolicy): Finding[] {
  const { bundle, policy } = loaded;
  const skipped = policy.skipped.map(({ id }) => id).join(', ');
  return [
    ok('policy', `Version ${bundle.policyVersion} of ${bundle.orgName}'s policy verifies against the pinned key`),
    ...when(
      skipped,
      warn(
        'client-outdated',
        `This client is too old for ${skipped}.`,
        `Install ${loaded.serverUrl}/client.tgz again.`,
      ),
    ),
    ...(loaded.enrolled ? stateProblems(paths, loaded) : []).map((problem): Finding => ({ level: 'warn', ...problem })),
  ];
}

function clientSection(paths: Paths): Section[] {
  const record = readRecord(paths);
  if (record.sites.length === 0) return [];
  const problems = clientFindings(paths, record);
  if (problems.some(({ level }) => level === 'fail')) return [{ title: 'Client', findings: problems }];
  const copies = outdatedFiles(paths).filter(({ path }) => path.startsWith(paths.install.client));
  const fix = `Run ${installCommand(paths.mode === 'managed')}.`;
  const how =
    record.oneShot || daemonPid(paths) === undefined ? 'each call starts Node' : 'calls go through the daemon';
  const findings = [
    ok('client', `Version ${CLIENT_VERSION} in ${paths.mode} mode; ${how}`),
    ...problems,
    ...when(
      copies.length > 0,
      warn('client-outdated', `The hooks run another build, from ${paths.install.client}.`, fix),
    ),
  ];
  return [{ title: 'Client', findings }];
}

async function serverFindings(paths: Paths, link: string | undefined): Promise<Finding[]> {
  try {
    const enrolled = await enrolledOrManaged(paths);
    await syncDevice(new Device(paths, enrolled, new PolicyHolder(paths)));
    const delivered = link !== undefined && queueSize(paths).queued === 0;
    return [
      ok('check-in', `Checked in with ${enrolled.serverUrl}`),
      ...when(delivered, ok('delivered', `The test event arrived: ${link}`)),
    ];
  } catch (error) {
    const fix = isRevocation(error)
      ? 'Enrol again with "handrail login URL".'
      : 'Check the network. Behind a proxy or a private CA, run "handrail sync --proxy URL --ca-file PATH".';
    return [fail('server', `${messageOf(error)} The policy is still enforced, and events wait in the queue.`, fix)];
  }
}

/** Follows the chain from the policy, through each agent's settings and a real hook call, to the server. */
export async function examine(paths: Paths, around: Surroundings & { project: string }): Promise<Section[]> {
  let loaded: LoadedPolicy;
  try {
    loaded = await loadPolicy(paths);
  } catch (error) {
    return [{ title: 'Policy', findings: [{ level: 'fail', code: 'no-policy', message: messageOf(error) }] }];
  }
  let link: string | undefined;
  const agents = checkSites(paths, { policy: loaded.policy, teams: loaded.bundle.teams }, around).map(
    ({ site, registered, findings }) => {
      const probes = registered ? [probeHook(site, paths, loaded, around.project)] : [];
      link ??= probes[0]?.link;
      const version = site.agent === 'claude' ? claudeVersionFindings(around) : [];
      return { title: AGENT_NAMES[site.agent], findings: [...findings, ...version, ...probes] };
    },
  );
  return [
    { title: 'Policy', findings: policyFindings(paths, loaded) },
    ...clientSection(paths),
    ...agents,
    { title: 'Server', findings: await serverFindings(paths, link) },
  ];
}
