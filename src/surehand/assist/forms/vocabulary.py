"""What the words of labels and headers mean, in English and Chinese.

Each line is `concepts: phrase | phrase`. A phrase stands for all the concepts before the colon.
"""

_SYNONYMS = """
name: name | full name | real name | 姓名 | 名称 | 名字 | 全名 | 真实姓名 | 名稱 | 全称
first name: given name | forename | fname | christian name | 名
last name: surname | family name | lname | 姓 | 姓氏
nickname: nickname | preferred name | 昵称
short name: abbreviation | 简称
username: user name | login | login name | account name | 用户名 | 登录名 | 用户账号 | 登录账号
password: password | 密码
email: email | mail | email address | mail address | email id | 邮箱 | 电子邮箱 | 电子邮件 | 邮件 | 邮箱地址
email: 邮件地址 | 郵箱 | 電子郵件 | 電郵 | contact email | 联系邮箱
phone: phone | telephone | tel | phone number | phone no | telephone number | tel no | contact number
phone: contact no | contact phone | 电话 | 电话号码 | 联系电话 | 電話 | 電話號碼 | 聯絡電話
mobile: mobile | cell | cell phone | mobile phone | mobile number | mobile no | mobile phone number
mobile: cell number | 手机 | 手机号 | 手机号码 | 移动电话 | 手機 | 手機號碼 | 联系手机
landline: landline | 座机 | 固定电话 | 固话
fax: fax | fax number | 传真 | 传真号码
wechat: wechat | wechat id | 微信 | 微信号
website: website | url | homepage | web | web address | 网站 | 网址 | 主页 | 官网
address: address | addr | contact address | 地址 | 住址 | 联系地址 | 通讯地址
street: street | street address | 街道 | 详细地址 | 街道地址
city: city | town | town city | city town | 城市 | 市
province: province | state | state province | province state | 省 | 省份
district: district | county | 区县 | 区 | 县
region: region | area | territory | 地区 | 区域 | 大区 | 地區
country: country | nation | country region | 国家 | 國家 | 国家地区
nationality: nationality | citizenship | 国籍
postcode: postcode | postal code | zip | zip code | zip postal code | 邮编 | 邮政编码
gender: gender | sex | 性别 | 性別
age: age | 年龄
birth: birth | born | 出生
birth date: birthday | dob | 生日 | 出生年月 | 出生年月日
identity: id card | id card number | national id | identity number | 身份证 | 身份证号 | 身份证号码
company: company | organisation | organization | org | firm | employer | business | 公司 | 企业 | 工作单位
company name: 单位名称
department: department | dept | 部门 | 部門
position: position | job title | job | designation | role in company | 职位 | 职务 | 岗位
role: role | 角色
industry: industry | sector | 行业
customer: customer | client | cust | 客户 | 顾客 | 客戶
supplier: supplier | vendor | 供应商 | 供货商
employee: employee | staff | emp | 员工 | 职工 | 雇员
employee code: 工号
member: member | 会员
student: student | 学生
student code: 学号
patient: patient | 患者 | 病人
applicant: applicant | 申请人
user: user | 用户
contact: contact | contact person | 联系人 | 聯絡人
emergency: emergency | 紧急
manager: manager | supervisor | 经理 | 主管 | 上级
owner: owner | assignee | assigned to | responsible | person in charge | 负责人 | 经办人 | 处理人
referrer: referrer | referred by | 推荐人 | 介绍人
product: product | item | goods | article | 产品 | 商品 | 物料 | 货品
product name: 品名
product code: sku | 货号 | 料号
order: order | 订单
invoice: invoice | 发票
contract: contract | agreement | 合同 | 合约
project: project | 项目
account: account | acct | 账户 | 帐户
account number: 账号 | 帐号
bank: bank | 银行 | 开户行 | 开户银行
warehouse: warehouse | depot | 仓库
code: code | 编码 | 代码 | 编号 | 編號
id: id | identifier
number: number | no | num | nr | 号 | 号码
serial: row | row number | sn | s no | sr no | sl no | seq | 序号 | 行号
reference: reference | ref | 参考号
title: title | subject | headline | 标题 | 主题
description: description | desc | details | 描述 | 说明 | 详情 | 简介
notes: note | remark | comment | memo | 备注 | 附言 | 備註
message: message | 留言 | 消息
type: type | kind | 类型 | 種類 | 類型 | 种类
category: category | classification | 类别 | 分类 | 品类
tier: tier | level | grade | rank | 等级 | 级别
status: status | 状态
priority: priority | urgency | 优先级 | 紧急程度
source: source | 来源
channel: channel | 渠道
tags: tag | label | 标签
active: active | enabled | activated | 启用 | 有效 | 激活
inactive: inactive | disabled | 停用 | 禁用 | 无效
newsletter: newsletter | subscribe | subscribed | subscription | subscribe to newsletter | 订阅
date: date | day | dt | 日期
time: time | 时间
join: join | joined | joining | member since | 加入 | 入会
hire: hire | hired | 入职
register: register | registered | registration | sign up | 注册 | 登记
sign: sign | signed | signing | 签约 | 签订 | 签署
create: create | created | creation | 创建
update: update | updated | modified | 更新 | 修改
start: start | begin | starting | 开始 | 起始
end: end | finish | ending | until | 结束 | 终止
due: due | 截止
due date: deadline
expiry: expiry | expires | expiration | 到期 | 失效
quantity: quantity | qty | 数量 | 數量
unit: unit | uom | unit of measure | 单位 | 计量单位
price: price | unit price | 价格 | 单价 | 售价
cost: cost | 成本
amount: amount | amt | 金额 | 金額
total: total | 合计 | 总计 | 总
discount: discount | 折扣
tax: tax | vat | 税
tax rate: 税率
tax id: tax number | tax no | vat number | tin | 税号 | 纳税人识别号
currency: currency | 币种 | 货币
credit limit: credit limit | credit line | limit | 信用额度 | 额度 | 授信额度
salary: salary | wage | 工资 | 薪资
stock: stock | inventory | 库存
brand: brand | 品牌
model: model | 型号
specification: specification | spec | 规格
colour: colour | color | 颜色
size: size | 尺寸 | 尺码
weight: weight | 重量
payment: payment | 付款 | 支付
method: method | 方式
reason: reason | 原因 | 事由
attachment: attachment | file | 附件 | 文件
photo: photo | picture | image | 照片 | 图片
language: language | 语言
billing: billing | bill | bill to | 账单 | 开票
shipping: shipping | ship | ship to | delivery | deliver | 收货 | 配送 | 送货
sender: sender | 发件人 | 寄件人
recipient: recipient | receiver | consignee | 收件人 | 收货人
home: home | personal | private | 家庭 | 个人
work: work | office | 工作 | 办公
primary: primary | main | 主要
secondary: secondary | alternate | alternative | alt | backup | other | 备用 | 其他
previous: previous | old | former | prior | 原 | 旧
new: new | 新
min: min | minimum | 最小 | 最低
max: max | maximum | 最大 | 最高
net: net | 净 | 不含税
gross: gross | 毛 | 含税
debit: debit | 借方
credit: credit | 贷方
buy: buy | purchase | 采购 | 进货
sell: sell | sale | selling | 销售
confirm: confirm | repeat | again | retype | 确认 | 再次
not: not | non | un | 非 | 不 | 未
: the | a | an | of | your | my | please | enter | select | choose | is | what | optional | required | line
: 请输入 | 请选择 | 请填写 | 您的 | 你的 | 您 | 的 | 是否 | 是否为 | 所属 | 所在 | 必填 | 选填 | 可选
: yyyy mm dd | dd mm yyyy | mm dd yyyy | yes no | y n
"""

# The concepts of each phrase, by its letters alone, so that "zip code", "ZipCode" and "zipcode" are one.
PHRASES = {
    "".join(phrase.split()): tuple(concepts.split())
    for concepts, _, phrases in (line.partition(":") for line in _SYNONYMS.strip().splitlines())
    for phrase in phrases.split("|")
}

# Near enough to stand in for each other, once nothing closer is left.
KIN = {
    "mobile": "phone", "landline": "phone", "street": "address", "id": "code", "number": "code",
    "description": "notes", "message": "notes", "category": "type", "time": "date", "hire": "join",
}  # fmt: skip

# Two of a line never mean the same field.
OPPOSITES = [
    set(line.split())
    for line in (
        "first middle last", "billing shipping home work", "start end due expiry", "from to",
        "sender recipient", "primary secondary", "previous new current", "min max", "net gross",
        "debit credit", "buy sell", "active inactive", "create update", "mobile landline fax", "phone fax",
        "customer supplier employee", "city province district country", "kg g lb t", "1 2 3 4",
    )
]  # fmt: skip

# With one of these on one side only, it is someone else's, or another of the same kind.
QUALIFIERS = set().union(*OPPOSITES) - {"customer", "employee", "phone", "mobile", "active"} | {
    "not", "confirm", "emergency", "manager", "owner", "referrer", "company",
}  # fmt: skip

# Whom a form is usually about, so that "Customer name" may be its "Name".
PEOPLE = {"customer", "employee", "member", "student", "patient", "applicant", "user"}
SUBJECTS = PEOPLE | {"supplier", "company", "contact", "product", "order", "invoice", "contract", "project"}

# They may stand in one of the two names only. Multipliers such as 万元 are not among them.
UNITS = {"元", "usd", "eur", "gbp", "cny", "rmb", "kg", "cm", "pcs", "件", "个", "岁"}
