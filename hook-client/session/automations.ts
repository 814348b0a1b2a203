import type { Automation } from './automation';
import { desktopNotificationsAutomation } from './automations/desktop-notifications';
import { displaySecretsAutomation } from './automations/display-secrets';
import { finishChecksAutomation } from './automations/finish-checks';
import { formatAfterEditAutomation } from './automations/format-after-edit';
import { keepCopiesAutomation } from './automations/keep-copies';
import { modelRulesAutomation } from './automations/model-rules';
import { observeAutomation } from './automations/observe';
import { outputSecretsAutomation } from './automations/output-secrets';
import { projectSettingsAutomation } from './automations/project-settings';
import { promptInjectionAutomation } from './automations/prompt-injection';
import { promptSecretsAutomation } from './automations/prompt-secrets';
import { sessionContextAutomation } from './automations/session-context';

/** In the order that they run. Those that may object come before those that act on whether anyone did. */
export const AUTOMATIONS: Automation[] = [
  promptSecretsAutomation,
  outputSecretsAutomation,
  displaySecretsAutomation,
  promptInjectionAutomation,
  projectSettingsAutomation,
  finishChecksAutomation,
  modelRulesAutomation,
  sessionContextAutomation,
  keepCopiesAutomation,
  formatAfterEditAutomation,
  desktopNotificationsAutomation,
  observeAutomation,
];
