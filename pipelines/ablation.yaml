# PIPELINE DEFINITION
# Name: sedlab-ablation
# Description: Train and score every arm and seed of a sedlab study.
# Inputs:
#    data: str [Default: '']
#    gpu_count: str [Default: '0']
#    image: str [Default: 'localhost/sedlab:0.1.0']
#    memory: str [Default: '8Gi']
#    node_selector: dict [Default: {}]
#    only: str [Default: '']
#    overrides: str [Default: '']
#    seeds: int [Default: 0.0]
#    store: str [Default: 's3://sedlab/store']
#    study: str [Default: 'demo']
#    tolerations: list [Default: []]
components:
  comp-download:
    executorLabel: exec-download
    inputDefinitions:
      parameters:
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-exit-handler-1:
    dag:
      tasks:
        for-loop-2:
          componentRef:
            name: comp-for-loop-2
          dependentTasks:
          - list-pending
          inputs:
            parameters:
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-Output
          taskInfo:
            name: for-loop-2
        for-loop-3:
          componentRef:
            name: comp-for-loop-3
          dependentTasks:
          - list-pending-2
          inputs:
            parameters:
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-2-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-2
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-2-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-2-Output
          taskInfo:
            name: for-loop-3
        for-loop-4:
          componentRef:
            name: comp-for-loop-4
          dependentTasks:
          - list-pending-3
          inputs:
            parameters:
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-3-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-3
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-3-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-3-Output
          taskInfo:
            name: for-loop-4
        for-loop-5:
          componentRef:
            name: comp-for-loop-5
          dependentTasks:
          - list-pending-4
          inputs:
            parameters:
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--list-pending-4-Output:
                taskOutputParameter:
                  outputParameterKey: Output
                  producerTask: list-pending-4
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              pipelinechannel--node_selector:
                componentInputParameter: pipelinechannel--node_selector
              pipelinechannel--store:
                componentInputParameter: pipelinechannel--store
              pipelinechannel--tolerations:
                componentInputParameter: pipelinechannel--tolerations
          iteratorPolicy:
            parallelismLimit: 8
          parameterIterator:
            itemInput: pipelinechannel--list-pending-4-Output-loop-item
            items:
              inputParameter: pipelinechannel--list-pending-4-Output
          taskInfo:
            name: for-loop-5
        list-pending:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending
          dependentTasks:
          - plan
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: download
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: list-pending
        list-pending-2:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-2
          dependentTasks:
          - for-loop-2
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: extract
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: list-pending-2
        list-pending-3:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-3
          dependentTasks:
          - for-loop-3
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: score
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: list-pending-3
        list-pending-4:
          cachingOptions: {}
          componentRef:
            name: comp-list-pending-4
          dependentTasks:
          - list-pending-3
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              stage:
                runtimeValue:
                  constant: train
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: list-pending-4
        plan:
          cachingOptions: {}
          componentRef:
            name: comp-plan
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              data:
                componentInputParameter: pipelinechannel--data
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              only:
                componentInputParameter: pipelinechannel--only
              overrides:
                componentInputParameter: pipelinechannel--overrides
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              seeds:
                componentInputParameter: pipelinechannel--seeds
              store:
                componentInputParameter: pipelinechannel--store
              study:
                componentInputParameter: pipelinechannel--study
          taskInfo:
            name: plan
    inputDefinitions:
      parameters:
        pipelinechannel--data:
          parameterType: STRING
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--only:
          parameterType: STRING
        pipelinechannel--overrides:
          parameterType: STRING
        pipelinechannel--seeds:
          parameterType: NUMBER_INTEGER
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--study:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-extract:
    executorLabel: exec-extract
    inputDefinitions:
      parameters:
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-for-loop-2:
    dag:
      tasks:
        download:
          cachingOptions: {}
          componentRef:
            name: comp-download
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              item:
                componentInputParameter: pipelinechannel--list-pending-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: download
    inputDefinitions:
      parameters:
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-Output:
          parameterType: LIST
        pipelinechannel--list-pending-Output-loop-item:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-for-loop-3:
    dag:
      tasks:
        extract:
          cachingOptions: {}
          componentRef:
            name: comp-extract
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              item:
                componentInputParameter: pipelinechannel--list-pending-2-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: extract
    inputDefinitions:
      parameters:
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-2-Output:
          parameterType: LIST
        pipelinechannel--list-pending-2-Output-loop-item:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-for-loop-4:
    dag:
      tasks:
        score:
          cachingOptions: {}
          componentRef:
            name: comp-score
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              item:
                componentInputParameter: pipelinechannel--list-pending-3-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: score
    inputDefinitions:
      parameters:
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-3-Output:
          parameterType: LIST
        pipelinechannel--list-pending-3-Output-loop-item:
          parameterType: STRING
        pipelinechannel--store:
          parameterType: STRING
  comp-for-loop-5:
    dag:
      tasks:
        score-2:
          cachingOptions: {}
          componentRef:
            name: comp-score-2
          dependentTasks:
          - train
          inputs:
            parameters:
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              item:
                componentInputParameter: pipelinechannel--list-pending-4-Output-loop-item
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: score-2
        train:
          cachingOptions: {}
          componentRef:
            name: comp-train
          inputs:
            parameters:
              accelerator_count:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
              base_image:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
              gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              item:
                componentInputParameter: pipelinechannel--list-pending-4-Output-loop-item
              memory:
                componentInputParameter: pipelinechannel--memory
              memory_limit:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              memory_request:
                runtimeValue:
                  constant: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
              pipelinechannel--gpu_count:
                componentInputParameter: pipelinechannel--gpu_count
              pipelinechannel--image:
                componentInputParameter: pipelinechannel--image
              pipelinechannel--memory:
                componentInputParameter: pipelinechannel--memory
              run_id:
                runtimeValue:
                  constant: '{{$.pipeline_job_uuid}}'
              store:
                componentInputParameter: pipelinechannel--store
          retryPolicy:
            backoffDuration: 30s
            backoffFactor: 2.0
            backoffMaxDuration: 3600s
            maxRetryCount: 2
          taskInfo:
            name: train
    inputDefinitions:
      parameters:
        pipelinechannel--gpu_count:
          parameterType: STRING
        pipelinechannel--image:
          parameterType: STRING
        pipelinechannel--list-pending-4-Output:
          parameterType: LIST
        pipelinechannel--list-pending-4-Output-loop-item:
          parameterType: STRING
        pipelinechannel--memory:
          parameterType: STRING
        pipelinechannel--node_selector:
          parameterType: STRUCT
        pipelinechannel--store:
          parameterType: STRING
        pipelinechannel--tolerations:
          parameterType: LIST
  comp-list-pending:
    executorLabel: exec-list-pending
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-2:
    executorLabel: exec-list-pending-2
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-3:
    executorLabel: exec-list-pending-3
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-list-pending-4:
    executorLabel: exec-list-pending-4
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        stage:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      parameters:
        Output:
          parameterType: LIST
  comp-plan:
    executorLabel: exec-plan
    inputDefinitions:
      parameters:
        data:
          parameterType: STRING
        gpu_count:
          parameterType: STRING
        only:
          parameterType: STRING
        overrides:
          parameterType: STRING
        run_id:
          parameterType: STRING
        seeds:
          parameterType: NUMBER_INTEGER
        store:
          parameterType: STRING
        study:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        summary:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-report:
    executorLabel: exec-report
    inputDefinitions:
      parameters:
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
    outputDefinitions:
      artifacts:
        files:
          artifactType:
            schemaTitle: system.Artifact
            schemaVersion: 0.0.1
        page:
          artifactType:
            schemaTitle: system.HTML
            schemaVersion: 0.0.1
        scores:
          artifactType:
            schemaTitle: system.Metrics
            schemaVersion: 0.0.1
        tables:
          artifactType:
            schemaTitle: system.Markdown
            schemaVersion: 0.0.1
  comp-score:
    executorLabel: exec-score
    inputDefinitions:
      parameters:
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-score-2:
    executorLabel: exec-score-2
    inputDefinitions:
      parameters:
        item:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
  comp-train:
    executorLabel: exec-train
    inputDefinitions:
      parameters:
        gpu_count:
          parameterType: STRING
        item:
          parameterType: STRING
        memory:
          parameterType: STRING
        run_id:
          parameterType: STRING
        store:
          parameterType: STRING
deploymentSpec:
  executors:
    exec-download:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - download
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef download(store: str, run_id: str, item: str) -> None:\n    from\
          \ sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store, run_id,\
          \ \"download\", item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-extract:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - extract
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef extract(store: str, run_id: str, item: str) -> None:\n    from\
          \ sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store, run_id,\
          \ \"extract\", item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str) -> List[str]:\
          \  # noqa: UP006\n    from sed_pipelines.runners.kubeflow import pods\n\n\
          \    return pods.pending(store, run_id, stage)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str) -> List[str]:\
          \  # noqa: UP006\n    from sed_pipelines.runners.kubeflow import pods\n\n\
          \    return pods.pending(store, run_id, stage)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-3:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str) -> List[str]:\
          \  # noqa: UP006\n    from sed_pipelines.runners.kubeflow import pods\n\n\
          \    return pods.pending(store, run_id, stage)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-list-pending-4:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - list_pending
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef list_pending(store: str, run_id: str, stage: str) -> List[str]:\
          \  # noqa: UP006\n    from sed_pipelines.runners.kubeflow import pods\n\n\
          \    return pods.pending(store, run_id, stage)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-plan:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - plan
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef plan(\n    store: str, run_id: str, study: str, data: str, seeds:\
          \ int, only: str, overrides: str, gpu_count: str,\n    summary: Output[Markdown],\n\
          ) -> None:  # fmt: skip\n    from pathlib import Path\n\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    Path(summary.path).write_text(pods.plan(store, run_id,\
          \ study, data, seeds, only, overrides, gpu_count))\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-report:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - report
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef report(\n    store: str, run_id: str,\n    tables: Output[Markdown],\
          \ page: Output[HTML], files: Output[Artifact], scores: Output[Metrics],\n\
          ) -> None:  # fmt: skip\n    from sed_pipelines.runners.kubeflow import\
          \ pods\n\n    for name, value in pods.report(store, run_id, tables.path,\
          \ page.path, files.path).items():\n        scores.log_metric(name, value)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-score:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - score
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef score(store: str, run_id: str, item: str) -> None:\n    from\
          \ sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store, run_id,\
          \ \"score\", item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-score-2:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - score
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef score(store: str, run_id: str, item: str) -> None:\n    from\
          \ sed_pipelines.runners.kubeflow import pods\n\n    pods.make(store, run_id,\
          \ \"score\", item)\n\n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          cpuLimit: 4.0
          cpuRequest: 1.0
          memoryLimit: 8.589934592
          memoryRequest: 1.073741824
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: 8Gi
          resourceMemoryRequest: 1Gi
    exec-train:
      container:
        args:
        - --executor_input
        - '{{$}}'
        - --function_to_execute
        - train
        command:
        - sh
        - -ec
        - 'program_path=$(mktemp -d)


          printf "%s" "$0" > "$program_path/ephemeral_component.py"

          _KFP_RUNTIME=true python3 -m kfp.dsl.executor_main                         --component_module_path                         "$program_path/ephemeral_component.py"                         "$@"

          '
        - "\nimport kfp\nfrom kfp import dsl\nfrom kfp.dsl import *\nfrom typing import\
          \ *\n\ndef train(store: str, run_id: str, item: str, gpu_count: str, memory:\
          \ str) -> None:\n    # Inside a loop, a parameter reaches the pod's resources\
          \ only if it is an argument too.\n    from sed_pipelines.runners.kubeflow\
          \ import pods\n\n    pods.make(store, run_id, \"train\", item, gpu_count)\n\
          \n"
        image: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
        resources:
          accelerator:
            resourceCount: '{{$.inputs.parameters[''pipelinechannel--gpu_count'']}}'
            resourceType: nvidia.com/gpu
            type: nvidia.com/gpu
          cpuLimit: 4.0
          cpuRequest: 1.0
          resourceCpuLimit: '4'
          resourceCpuRequest: '1'
          resourceMemoryLimit: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
          resourceMemoryRequest: '{{$.inputs.parameters[''pipelinechannel--memory'']}}'
pipelineInfo:
  description: Train and score every arm and seed of a sedlab study.
  name: sedlab-ablation
root:
  dag:
    tasks:
      exit-handler-1:
        componentRef:
          name: comp-exit-handler-1
        inputs:
          parameters:
            pipelinechannel--data:
              componentInputParameter: data
            pipelinechannel--gpu_count:
              componentInputParameter: gpu_count
            pipelinechannel--image:
              componentInputParameter: image
            pipelinechannel--memory:
              componentInputParameter: memory
            pipelinechannel--node_selector:
              componentInputParameter: node_selector
            pipelinechannel--only:
              componentInputParameter: only
            pipelinechannel--overrides:
              componentInputParameter: overrides
            pipelinechannel--seeds:
              componentInputParameter: seeds
            pipelinechannel--store:
              componentInputParameter: store
            pipelinechannel--study:
              componentInputParameter: study
            pipelinechannel--tolerations:
              componentInputParameter: tolerations
        taskInfo:
          name: study
      report:
        cachingOptions: {}
        componentRef:
          name: comp-report
        dependentTasks:
        - exit-handler-1
        inputs:
          parameters:
            base_image:
              runtimeValue:
                constant: '{{$.inputs.parameters[''pipelinechannel--image'']}}'
            pipelinechannel--image:
              componentInputParameter: image
            run_id:
              runtimeValue:
                constant: '{{$.pipeline_job_uuid}}'
            store:
              componentInputParameter: store
        taskInfo:
          name: report
        triggerPolicy:
          strategy: ALL_UPSTREAM_TASKS_COMPLETED
  inputDefinitions:
    parameters:
      data:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      gpu_count:
        defaultValue: '0'
        isOptional: true
        parameterType: STRING
      image:
        defaultValue: localhost/sedlab:0.1.0
        isOptional: true
        parameterType: STRING
      memory:
        defaultValue: 8Gi
        isOptional: true
        parameterType: STRING
      node_selector:
        defaultValue: {}
        isOptional: true
        parameterType: STRUCT
      only:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      overrides:
        defaultValue: ''
        isOptional: true
        parameterType: STRING
      seeds:
        defaultValue: 0.0
        isOptional: true
        parameterType: NUMBER_INTEGER
      store:
        defaultValue: s3://sedlab/store
        isOptional: true
        parameterType: STRING
      study:
        defaultValue: demo
        isOptional: true
        parameterType: STRING
      tolerations:
        defaultValue: []
        isOptional: true
        parameterType: LIST
schemaVersion: 2.1.0
sdkVersion: kfp-2.18.2
---
platforms:
  kubernetes:
    deploymentSpec:
      executors:
        exec-download:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-extract:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-3:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-list-pending-4:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-plan:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-report:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-score:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-score-2:
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
        exec-train:
          emptyDirMounts:
          - medium: Memory
            mountPath: /dev/shm
            volumeName: shared-memory
          nodeSelector:
            nodeSelectorJson:
              componentInputParameter: pipelinechannel--node_selector
          secretAsEnv:
          - keyToEnv:
            - envVar: AWS_ACCESS_KEY_ID
              secretKey: AWS_ACCESS_KEY_ID
            - envVar: AWS_SECRET_ACCESS_KEY
              secretKey: AWS_SECRET_ACCESS_KEY
            optional: false
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          - keyToEnv:
            - envVar: AWS_DEFAULT_REGION
              secretKey: AWS_DEFAULT_REGION
            - envVar: AWS_ENDPOINT_URL
              secretKey: AWS_ENDPOINT_URL
            - envVar: MLFLOW_TRACKING_PASSWORD
              secretKey: MLFLOW_TRACKING_PASSWORD
            - envVar: MLFLOW_TRACKING_TOKEN
              secretKey: MLFLOW_TRACKING_TOKEN
            - envVar: MLFLOW_TRACKING_URI
              secretKey: MLFLOW_TRACKING_URI
            - envVar: MLFLOW_TRACKING_USERNAME
              secretKey: MLFLOW_TRACKING_USERNAME
            - envVar: SEDLAB_KFP_URL
              secretKey: SEDLAB_KFP_URL
            - envVar: SEDLAB_MLFLOW_URL
              secretKey: SEDLAB_MLFLOW_URL
            optional: true
            secretName: sedlab
            secretNameParameter:
              runtimeValue:
                constant: sedlab
          tolerations:
          - tolerationJson:
              componentInputParameter: pipelinechannel--tolerations
