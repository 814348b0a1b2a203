import type { ReactNode } from 'react';
import { CopyBlock } from '@/components/ui/code';

/** With a token the device enrols unattended. Without one its owner signs in through a browser. */
export function EnrollCommands({ url, token }: { url: string; token?: string }): ReactNode {
  // Newer versions of npm refuse to install from an address, so the package is downloaded first.
  const install = `curl -fsSL ${url}/client.tgz -o handrail.tgz && npm install -g ./handrail.tgz`;
  const enroll = token ? `handrail enroll ${url} --token ${token} --yes` : `handrail login ${url}`;
  return (
    <div className="grid grid-cols-1 gap-2">
      <CopyBlock text={install} label="Copy the install command" />
      <CopyBlock text={enroll} label="Copy the enrol command" />
    </div>
  );
}
